import type { z } from 'zod'
import type { FitReport, Metrics } from '@/lib/engine/report'
import type { FitSettings } from '@/lib/engine/settings'
import { NotFoundError } from '@/lib/errors'
import { newId } from '@/lib/ids'
import { rowsOfPage } from '@/lib/paging'
import type { PodFacts } from '@/lib/runner/pod-facts'
import { announce } from './changes'
import { ledger, transact } from './client'
import type { Pod, Prisma, Run } from './generated/client'
import { recordPod } from './pods'
import { runQuerySchema } from './run-query'

export type { Pod, Run }

export type NewRun = Omit<Prisma.RunCreateManyInput, 'id'> & { id?: string; pod?: PodFacts }

export async function createRun({ id = newId('r'), pod, ...fields }: NewRun): Promise<Run> {
  return transact(async () => {
    const podId = pod ? await recordPod(pod) : fields.podId
    const run = await ledger().run.create({ data: { ...fields, id, podId } })
    await announce('runs')
    return run
  })
}

export async function updateRun(id: string, data: Prisma.RunUncheckedUpdateManyInput): Promise<void> {
  await ledger().run.updateMany({ where: { id }, data })
  await announce('runs', `run:${id}`)
}

export type RunWithPod = Run & { pod: Pod | null }

export async function findRun(id: string): Promise<RunWithPod | null> {
  return ledger().run.findUnique({ where: { id }, include: { pod: true } })
}

export async function getRun(id: string): Promise<RunWithPod> {
  const run = await findRun(id)
  if (!run) throw new NotFoundError(`No run has the id ${id}.`)
  return run
}

export interface RunPage {
  runs: (RunWithPod & { metrics: Metrics | null; settings: FitSettings | null })[]
  /** How many runs pass the filters, over all pages. */
  total: number
  /** Every kind in the ledger. */
  kinds: string[]
}

export async function listRuns(query: z.output<typeof runQuerySchema> = runQuerySchema.parse({})): Promise<RunPage> {
  const { search, kind, status, pod, sort, order } = query
  const where = { kind, status, podId: pod, ...(search ? await matching(search) : {}) }
  const first = sort === 'wallMs' ? { wallMs: { sort: order, nulls: 'last' as const } } : { [sort]: order }
  const rows = await ledger().run.findMany({
    where,
    orderBy: [first, { id: order }],
    ...rowsOfPage(query),
    include: { pod: true, fit: { select: { report: true, settings: true } } },
  })
  const kinds = await ledger().run.groupBy({ by: ['kind'], orderBy: { kind: 'asc' } })
  return {
    runs: rows.map(({ fit, ...run }) => ({
      ...run,
      metrics: (fit?.report as FitReport | null)?.metrics ?? null,
      settings: (fit?.settings as FitSettings | undefined) ?? null,
    })),
    total: await ledger().run.count({ where }),
    kinds: kinds.map((row) => row.kind),
  }
}

async function matching(search: string): Promise<Prisma.RunWhereInput> {
  const pods = await ledger().pod.findMany({
    where: { OR: [{ gpu: { contains: search } }, { hostname: { contains: search } }] },
    select: { id: true },
    take: 500,
  })
  return {
    OR: [{ name: { contains: search } }, { id: { startsWith: search } }, { podId: { in: pods.map(({ id }) => id) } }],
  }
}
