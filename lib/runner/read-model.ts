import { fromXgboostJson } from '@/lib/engine/model/xgboost'
import { readText } from '@/lib/text/files'

const MAX_MODEL_BYTES = 500e6

export async function readModel(path: string): Promise<ReturnType<typeof fromXgboostJson>> {
  return fromXgboostJson(await readText(path, MAX_MODEL_BYTES))
}
