import { distinctBy, repeatNumberer, sumOf } from '@/lib/core/collections'
import { plural } from '@/lib/core/format'
import { explainRun } from '@/lib/explain/store'
import { HealthLog } from '@/lib/profile/health'
import type { JoinOptions } from '@/lib/profile/hooks'
import type { ImportedRun } from '@/lib/profile/imported'
import { storeJoined } from '@/lib/profile/store/rank-runs'
import type { Member } from '../digest'
import { checkJobSize, MatchedJob, membersOf } from '../matching/matched-job'
import { sortIntoJobs } from '../matching/same-job'
import { keptDigests } from './digests'
import { analyse, lastJob } from './jobs'
import { ranksOfRun } from './reports'

/** Nsight Systems knows no rank outside MPI, so its users put it in the report's name. */
const RANK_IN_NAME = /rank[-_ =]?(\d{1,6})(?!\d)/i

/** The ranks of a run's file, if they are known to be part of a larger job. */
async function ranksOf({ id, name, spanCount }: ImportedRun): Promise<Member[]> {
  if (!spanCount) return []
  const file = await keptDigests.read({ runId: id, skipRounds: 0 })
  const named = file.ranks.length === 1 ? RANK_IN_NAME.exec(name)?.[1] : undefined
  const isNumbered =
    new Set(file.ranks.flatMap(({ rank }) => (Number.isInteger(rank) ? rank : []))).size === file.ranks.length
  const members = isNumbered || named !== undefined ? membersOf(id, file, Number(named)) : []
  return members.every(({ rank }) => Number.isInteger(rank) && rank >= 0 && rank < 2 ** 31) ? members : []
}

async function storeJob(files: Member[][], runs: Map<string, ImportedRun>, name: string): Promise<ImportedRun> {
  const job = new MatchedJob(files.flat().sort((a, b) => a.rank - b.rank))
  const ranks = files.map(([{ rank, runId }]) => ({ rank, runId, isNew: runs.get(runId)?.isNew ?? false }))
  const run = await storeJoined({ name, ranks, shownId: job.members[analyse(job, 0).telling].runId })
  lastJob.set(run.id, job)
  // Both are kept, so that the run's page needs no rank's spans.
  const report = await ranksOfRun({ runId: run.id, skipRounds: 0 })
  await explainRun(run.id)
  const health = new HealthLog()
  for (const { kind, example, count } of ranks.flatMap(({ runId }) => runs.get(runId)?.health ?? []))
    health.note(kind, example, count)
  const withholding = new Set(
    ranks
      .flatMap(({ runId }) => runs.get(runId)?.health.filter(({ withholds }) => withholds.length > 0) ?? [])
      .map(({ kind }) => kind),
  )
  return {
    ...run,
    rankCount: job.members.length,
    health: health.list().map((anomaly) => (withholding.has(anomaly.kind) ? anomaly : { ...anomaly, withholds: [] })),
    conclusion: report
      ? [report.conclusion, ...(report.missing.length > 0 ? report.notes.slice(0, 1) : [])].join(' ')
      : undefined,
  }
}

export async function joinRanks(runs: ImportedRun[], { name, origins, isOneJob }: JoinOptions): Promise<ImportedRun[]> {
  // The first of two files with one content is the one that made its run.
  const distinct = distinctBy(runs.toReversed(), ({ id }) => id)
  const files: Member[][] = []
  let calls = 0
  for (const run of distinct) {
    const members = await ranksOf(run)
    if (members.length > 0) files.push(members)
    checkJobSize(files.length, (calls += sumOf(members, ({ digest }) => digest.calls.length)))
  }
  const jobs = (isOneJob ? [files.sort(([a], [b]) => a.rank - b.rank)] : sortIntoJobs(files)).filter(
    ({ length }) => length > 1,
  )
  const byId = new Map(distinct.map((run) => [run.id, run]))
  const joined = new Map<string, ImportedRun>()
  const numbered = repeatNumberer()
  for (const job of jobs) {
    const [[{ runId: first }]] = job
    const title = name ?? (origins?.get(first) || `${byId.get(first)?.name} and ${plural(job.length - 1, 'more rank')}`)
    const run = await storeJob(job, byId, numbered(title))
    for (const [{ runId }] of job) joined.set(runId, run)
  }
  const listed = new Set<ImportedRun>()
  return runs.flatMap((run) => {
    const job = joined.get(run.id)
    if (!job) return run
    return listed.has(job) ? [] : (listed.add(job), job)
  })
}
