import type { GraphFile } from '@/lib/sync/graph-schema'
import { graphFromPlacement, type PlacementChoice } from '@/lib/sync/sources/placement'
import { graphFromTrace } from '@/lib/sync/sources/trace'
import { getModel } from './models'
import { getRun } from './runs'
import { loadProfile } from './spans'

export async function graphOfRun(runId: string): Promise<GraphFile> {
  const { name } = await getRun(runId)
  return graphFromTrace(await loadProfile(runId), name)
}

export async function graphOfModel(modelId: string, choice: PlacementChoice): Promise<GraphFile> {
  const { model, name } = await getModel(modelId)
  return graphFromPlacement(model, name, choice)
}
