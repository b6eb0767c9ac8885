import { z } from 'zod'
import { buildReport } from '@/lib/bench/build-report'
import { VERDICTS, type Bench } from '@/lib/bench/report'
import { NotFoundError } from '@/lib/errors'
import { InputError } from '@/lib/input-error'
import { pagingShape, rowsOfPage } from '@/lib/paging'
import { describeWorkload, labelArms } from '@/lib/runner/bench/labels'
import { benchEventSchemas, benchSpecSchema, type BenchSpec } from '@/lib/runner/bench/spec'
import { isActive } from '@/lib/status'
import { checkValue } from '@/lib/text/document'
import { readProfiledRuns } from './bench-profiles'
import { announce } from './changes'
import { checkEvent } from './check-event'
import { ledger, toJson, transact } from './client'
import { eventsOfJob, findJob, getJob, type Job } from './jobs'
import { unlessCited } from './unless-cited'

export const benchQuerySchema = z.object({
  search: z.string().optional().describe('part of a name'),
  verdict: z.enum(VERDICTS).optional().describe('only benches with this verdict'),
  ...pagingShape('benches'),
})

export type ListedBench = Omit<Bench, 'series' | 'samples' | 'laps'>

export const specOf = (job: Job): BenchSpec => checkValue(job.spec, benchSpecSchema, 'the bench')

async function eventsOf<Schema extends z.ZodType>(job: Job, type: string, schema: Schema): Promise<z.output<Schema>[]> {
  return (await eventsOfJob(job.id, type)).map((event) => checkEvent(event, schema))
}

async function reportOf(job: Job): Promise<Bench> {
  const spec = specOf(job)
  const pod = job.podId ? await ledger().pod.findUnique({ where: { id: job.podId } }) : null
  const notes = (await eventsOf(job, 'note', benchEventSchemas.note)).map(({ text }) => text)
  const profiled = job.status === 'done' ? await readProfiledRuns(job, spec) : undefined
  const { name, design, subject } = spec
  const plan = { name, design, kind: subject.kind, workload: describeWorkload(subject), labels: labelArms(subject) }
  return buildReport(plan, {
    id: job.id,
    status: job.status,
    error: job.error ?? undefined,
    example: job.example,
    createdAt: job.createdAt.toISOString(),
    pod: pod ? { id: pod.id, name: pod.gpu ?? pod.cpu ?? pod.id } : undefined,
    samples: await eventsOf(job, 'sample', benchEventSchemas.sample),
    check: (await eventsOf(job, 'check', benchEventSchemas.check)).at(0),
    notes: [...notes, ...(profiled?.notes ?? [])],
    profiled,
  })
}

/** Stores the report of a job that has ended, so that no later change to the statistics can move its verdict. */
export async function concludeBench(job: Job): Promise<void> {
  const bench = await reportOf(job)
  const measuredNoise = bench.design.aa && bench.verdict !== 'invalid' && bench.status === 'done'
  const noiseFloor = measuredNoise ? bench.detectableEffect : null
  const data = { verdict: bench.verdict, result: toJson(bench), podId: job.podId, noiseFloor }
  await ledger().bench.update({ where: { id: job.id }, data })
}

async function currentReport({ id, result }: { id: string; result: unknown }): Promise<Bench> {
  if (result) return result as Bench
  const job = await getJob(id)
  // It may have ended since its row was read.
  return isActive(job.status)
    ? reportOf(job)
    : ((await ledger().bench.findUniqueOrThrow({ where: { id } })).result as unknown as Bench)
}

export async function getBench(id: string): Promise<Bench> {
  const row = await ledger().bench.findUnique({ where: { id } })
  if (!row) throw new NotFoundError(`No bench has the id ${id}.`)
  return currentReport(row)
}

export async function listBenches(
  query: z.output<typeof benchQuerySchema>,
): Promise<{ benches: ListedBench[]; total: number }> {
  const { search, verdict } = query
  const where = { verdict, name: search ? { contains: search } : undefined }
  const rows = await ledger().bench.findMany({
    where,
    orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
    ...rowsOfPage(query),
  })
  const reports = await Promise.all(rows.map(currentReport))
  return {
    benches: reports.map(({ series, samples, laps, ...bench }) => bench),
    total: await ledger().bench.count({ where }),
  }
}

/** By pod, the smallest change that its latest A/A run could detect, as a share. */
export async function noiseFloors(): Promise<Map<string | null, { benchId: string; effect: number }>> {
  const rows = await ledger().bench.findMany({
    where: { noiseFloor: { not: null } },
    select: { id: true, podId: true, noiseFloor: true },
    orderBy: { createdAt: 'asc' },
  })
  return new Map(rows.map(({ id, podId, noiseFloor }) => [podId, { benchId: id, effect: noiseFloor ?? 0 }]))
}

/** Deletes a bench that has ended and that nothing cites. Its profiled runs stay, as ordinary runs. */
export async function deleteBench(id: string): Promise<void> {
  await transact(async () => {
    if (isActive((await getBench(id)).status)) throw new InputError(`Bench ${id} has not ended. Cancel it first.`)
    await unlessCited(`Bench ${id}`, ledger().bench.delete({ where: { id } }))
    if (await findJob(id)) await ledger().job.delete({ where: { id } })
    await announce('benches', `bench:${id}`)
  })
}
