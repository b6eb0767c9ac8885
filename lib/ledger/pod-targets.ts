import type { PodConfig } from '@/lib/pods/config'
import { announce } from './changes'
import { ledger, toJson } from './client'

export async function storedTargets(): Promise<{ name: string; config: PodConfig }[]> {
  const rows = await ledger().podTarget.findMany({ orderBy: { name: 'asc' } })
  return rows.map(({ name, config }) => ({ name, config: config as PodConfig }))
}

export async function storeTarget(name: string, config: PodConfig): Promise<void> {
  const data = { config: toJson(config) }
  await ledger().podTarget.upsert({ where: { name }, create: { name, ...data }, update: data })
  await announce('pods')
}

export async function deleteTarget(name: string): Promise<void> {
  await ledger().podTarget.delete({ where: { name } })
  await announce('pods')
}
