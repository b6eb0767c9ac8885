import type { PodConfig } from '@/lib/pods/config'
import { type Allocation, describeAllocation } from '@/lib/pods/slurm-state'
import type { Copies } from '@/lib/runner/copies'
import { announce } from './changes'
import { ledger, toJson, transact } from './client'
import { createJob, type Job, type NewJob, updateJob } from './jobs'

export interface Shipment {
  programs: { node: string; runner: string; addon: string }
  copies: Copies
  /** What the pod did not have already. */
  sentBytes: number
}

export interface Launch {
  jobId: string
  config: PodConfig
  shipment?: Shipment
  allocation?: Allocation
}

/** A job for a pod, or without a config, for this machine. */
export function createLaunch(fields: NewJob, config: PodConfig | undefined): Promise<Job> {
  return transact(async () => {
    const job = await createJob(fields)
    if (config) await ledger().launch.create({ data: { jobId: job.id, config: toJson(config) } })
    return job
  })
}

export async function findLaunch(jobId: string): Promise<Launch | undefined> {
  const row = await ledger().launch.findUnique({ where: { jobId } })
  if (!row) return undefined
  return { ...row, shipment: row.shipment ?? undefined, allocation: row.allocation ?? undefined } as unknown as Launch
}

export async function recordShipment(jobId: string, shipment: Shipment): Promise<void> {
  await ledger().launch.update({ where: { jobId }, data: { shipment: toJson(shipment) } })
}

export async function recordAllocation(jobId: string, allocation: Allocation): Promise<void> {
  await transact(async () => {
    await ledger().launch.update({ where: { jobId }, data: { allocation: toJson(allocation) } })
    await updateJob(jobId, { activity: describeAllocation(allocation) })
    await announce('jobs')
  })
}
