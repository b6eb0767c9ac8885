import type { Probe } from '@/lib/placement/provenance'
import { placementEventSchemas } from '@/lib/runner/placement-events'
import { ledger } from './client'

/** A job's probe, or the latest one of a pod. A probe is known by the id of the job that made it. */
export async function findProbe(job: { id: string } | { podId: string }): Promise<Probe | undefined> {
  const row = await ledger().jobEvent.findFirst({
    where: { type: 'probed', job: { ...job, kind: { in: ['probe', 'check', 'placements'] } } },
    orderBy: { job: { createdAt: 'desc' } },
    include: { job: { select: { podId: true } } },
  })
  if (!row) return undefined
  return { probe: row.jobId, pod: row.job.podId ?? undefined, ...placementEventSchemas.probed.parse(row.event) }
}
