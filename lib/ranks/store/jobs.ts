import { sumOf } from '@/lib/core/collections'
import { LastUsed } from '@/lib/core/last-used'
import type { SectionRequest } from '@/lib/explain/sections'
import { mapOnCores, workersFor } from '@/lib/platform/cores'
import { ledger } from '@/lib/platform/ledger/client'
import { rankRunsOf } from '@/lib/profile/store/rank-runs'
import { estimateSpanCount } from '@/lib/profile/store/span-count'
import { loadImport } from '@/lib/profile/store/spans'
import { Analysis } from '../analysis'
import type { Member } from '../digest'
import { checkJobSize, MatchedJob, membersOf } from '../matching/matched-job'
import { JobPricer, type RankChanger } from '../pricing/job-pricer'
import { keptDigests } from './digests'

export type RunRequest = Omit<SectionRequest, 'load'> & Partial<SectionRequest>

/** Fewer spans are distilled before workers could start. A worker needs the program, and so much for each span. */
const POOL = { spans: 600_000, bytes: 230e6, bytesASpan: 400 }

/** By run. */
export const lastJob = new LastUsed<MatchedJob>()

/** The ranks of a run: those of its files, or the processes of its one capture. Undefined unless there are several. */
export async function jobOfRun({ runId, load }: Pick<RunRequest, 'runId' | 'load'>): Promise<MatchedJob | undefined> {
  if (!(await ledger().import.count({ where: { runId, spanCount: { gt: 0 } } }))) return undefined
  const held = lastJob.get(runId)
  if (held) return held
  const files = await rankRunsOf(runId)
  const members: Member[] = []
  if (files.length === 0) members.push(...membersOf(runId, await keptDigests.read({ runId, skipRounds: 0, load })))
  for (const file of files) {
    members.push(...membersOf(file.runId, await keptDigests.read({ runId: file.runId, skipRounds: 0 }), file.rank))
  }
  if (members.length < 2) return undefined
  checkJobSize(
    members.length,
    sumOf(members, ({ digest }) => digest.calls.length),
  )
  return lastJob.set(runId, new MatchedJob(members.sort((a, b) => a.rank - b.rank)))
}

const analyses = new WeakMap<MatchedJob, Analysis>()

export function analyse(job: MatchedJob, skipRounds: number): Analysis {
  const known = analyses.get(job)
  const analysis = known?.skipRounds === skipRounds ? known : new Analysis(job, skipRounds)
  analyses.set(job, analysis)
  return analysis
}

/** The place of the rank whose spans a run of several files has. Undefined for one capture of all its ranks. */
export async function shownPlace(runId: string, job: MatchedJob): Promise<number | undefined> {
  const shown = (await rankRunsOf(runId)).find(({ isShown }) => isShown)
  return shown && job.members.findIndex((member) => member.runId === shown.runId)
}

/** One file at a time in each worker, so memory does not grow with the ranks. */
const changeOnCores: RankChanger = async (files) => {
  const counts = await Promise.all(files.map(({ runId }) => estimateSpanCount(runId)))
  const isLarge = sumOf(counts, (count) => count) > POOL.spans
  return mapOnCores('changeFile', files, isLarge ? workersFor(POOL.bytes + POOL.bytesASpan * Math.max(...counts)) : 1)
}

export async function pricerOfRun(request: RunRequest): Promise<JobPricer | undefined> {
  const job = await jobOfRun(request)
  if (!job) return undefined
  const imported = await loadImport(request.runId)
  const toldMs = request.roundMs ?? (job.hasLoop ? (imported?.roundMs ?? imported?.recording?.roundMs) : undefined)
  return new JobPricer(analyse(job, request.skipRounds), changeOnCores, toldMs)
}
