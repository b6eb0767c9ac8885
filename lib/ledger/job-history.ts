import { z } from 'zod'
import { pagingShape, rowsOfPage } from '@/lib/paging'
import type { Allocation } from '@/lib/pods/slurm-state'
import { describeData, fitDataSchema } from '@/lib/runner/fit-spec'
import { ACTIVE_STATUSES } from '@/lib/status'
import { ledger } from './client'
import type { Job } from './jobs'

export const jobQuerySchema = z.object({
  pod: z.string().optional().describe('only the jobs of the pod with this name'),
  machine: z.string().optional().describe('only the jobs that ran on the machine with this fingerprint'),
  show: z.enum(['all', 'queue', 'history']).default('all').describe('the queue is the jobs that have not ended'),
  ...pagingShape('jobs', 25),
})

export interface ListedJob extends Omit<Job, 'spec' | 'supervisor'> {
  name: string
  hostname?: string
  allocation?: Allocation
  /** What it made, where that has a page of its own. */
  runId?: string
  modelId?: string
  graphId?: string
  /** Its pod stopped answering, and may hold more of it. */
  canResume: boolean
}

const namedSchema = z.object({
  name: z.string().optional(),
  data: fitDataSchema.optional(),
  graph: z.object({ name: z.string().optional() }).optional(),
})

function nameOf({ kind, spec }: Job): string {
  const { name, data, graph } = namedSchema.safeParse(spec).data ?? {}
  return name ?? graph?.name ?? (data ? describeData(data) : kind)
}

/** The queue in its order; anything else newest first. */
export async function listJobs(query: z.output<typeof jobQuerySchema>): Promise<{ jobs: ListedJob[]; total: number }> {
  const { pod, machine, show } = query
  const status = { all: undefined, queue: { in: ACTIVE_STATUSES }, history: { notIn: ACTIVE_STATUSES } }[show]
  const where = { target: pod, podId: machine, status }
  const order = show === 'queue' ? 'asc' : 'desc'
  const rows = await ledger().job.findMany({
    where,
    orderBy: [{ createdAt: order }, { id: order }],
    ...rowsOfPage(query),
    include: {
      pod: { select: { hostname: true } },
      launch: { select: { allocation: true } },
      modelJob: true,
      plan: true,
      runs: { select: { id: true }, orderBy: { jobPart: 'asc' }, take: 1 },
      events: { where: { type: 'ended' }, select: { seq: true } },
    },
  })
  const jobs = rows.map((row): ListedJob => {
    const { spec, supervisor, pod: ranOn, launch, modelJob, plan, runs, events, ...job } = row
    return {
      ...job,
      name: nameOf(row),
      hostname: ranOn?.hostname ?? undefined,
      allocation: (launch?.allocation as Allocation | null) ?? undefined,
      runId: runs.at(0)?.id,
      modelId: modelJob?.modelId,
      graphId: plan?.graphId,
      canResume: job.status === 'interrupted' && launch !== null && events.length === 0,
    }
  })
  return { jobs, total: await ledger().job.count({ where }) }
}
