import { ignoreUnwritable, InputError } from '@/lib/core/errors'
import { isActive } from '@/lib/core/status'
import { announce } from '@/lib/platform/ledger/changes'
import { ledger, transact } from '@/lib/platform/ledger/client'
import { getRun } from '@/lib/platform/ledger/runs'
import type { Digest } from '@/lib/profile/hooks'
import type { Profile } from '@/lib/profile/profile'
import { estimateSpanCount } from '@/lib/profile/store/span-count'
import { loadProfile, spansVersion } from '@/lib/profile/store/spans'
import type { ExplainOptions } from './explain-spans'
import { EXPLANATION_VERSION as version, explanationSchema, type Explanation } from './explanation'
import { MS } from './rows'

const LARGE_RUN_SPANS = 200_000

/** Whether analysing a run takes a good part of a second. */
export async function isLargeRun(runId: string): Promise<boolean> {
  const files = Math.max(1, await ledger().runRank.count({ where: { runId } }))
  return (await estimateSpanCount(runId)) * files > LARGE_RUN_SPANS
}

/** Most commands read a kept explanation, and so need not load the analysis. */
async function explain(profile: Profile, options?: ExplainOptions): Promise<Explanation> {
  return (await import('./explain')).explain(profile, options)
}

/** Keeps the explanation of a run that will not change. */
async function keep(runId: string, explanation: Explanation, lastChunk = 0): Promise<void> {
  const key = { runId, skipRounds: explanation.rounds?.skipped ?? 0 }
  const fields = { version, lastChunk, json: JSON.stringify(explanation) }
  await ledger().cachedExplanation.upsert({
    where: { runId_skipRounds: key },
    create: { ...key, ...fields },
    update: fields,
    select: { runId: true },
  })
}

/** Explains an import while its table is in memory, so that no page has to load it. Few of a job's ranks are ever opened. */
export async function digestImport(profile: Profile, isRank: boolean): Promise<Digest | undefined> {
  const [{ hasLaps }, { traceOf }] = await Promise.all([import('./explain'), import('./trace')])
  if (!hasLaps(profile)) return undefined
  if (isRank && profile.type === 'spans')
    return { wallMs: traceOf(profile.spans).end / MS, store: () => Promise.resolve() }
  const explanation = await explain(profile)
  return { wallMs: explanation.wallMs, conclusion: explanation.conclusion, store: (runId) => keep(runId, explanation) }
}

/** Whether a run is large, and has no explanation kept. */
export async function isSlowToExplain(runId: string, skipRounds: number): Promise<boolean> {
  if (!(await isLargeRun(runId))) return false
  const where = { runId, skipRounds, version, lastChunk: await spansVersion(runId) }
  return (await ledger().cachedExplanation.count({ where })) === 0
}

export async function explainRun(
  runId: string,
  { skipRounds = 0, roundMs }: { skipRounds?: number; roundMs?: number } = {},
): Promise<Explanation> {
  const { status } = await getRun(runId)
  if (roundMs) return explain(await loadProfile(runId), { skipRounds, roundMs, unfinished: status !== 'done' })
  const lastChunk = await spansVersion(runId)
  const row = await ledger().cachedExplanation.findFirst({ where: { runId, skipRounds, version, lastChunk } })
  // The spans are still there, so one that does not fit is made again, neither upgraded nor refused.
  const kept = row && explanationSchema.safeParse(JSON.parse(row.json)).data
  if (kept) return kept

  const explanation = await explain(await loadProfile(runId), { skipRounds, unfinished: status !== 'done' })
  if (!isActive(status)) await keep(runId, explanation, lastChunk).catch(ignoreUnwritable)
  return explanation
}

/** Keeps with an imported run how long its round really is, or forgets that. All that was made of the run is made again. */
export async function setRoundOfRun(runId: string, roundMs: number | undefined): Promise<void> {
  const profile = await loadProfile(runId)
  if (!(await ledger().import.count({ where: { runId } }))) {
    throw new InputError(`Run ${runId} was timed by the engine, with no profiler whose cost could be taken out.`)
  }
  const explanation = await explain({ ...profile, roundMs }, { roundMs })
  await transact(async () => {
    await ledger().import.update({ where: { runId }, data: { roundMs: roundMs ?? null }, select: { runId: true } })
    await ledger().cachedExplanation.deleteMany({ where: { runId } })
    await ledger().cachedReport.deleteMany({ where: { runId } })
    await keep(runId, explanation)
    await announce(`run:${runId}`)
  })
}

/** A run's time as a bench would find it: for a capture, without the profiler. Null where it has none. */
export async function realTimeOfRun(runId: string): Promise<number | null> {
  const { wallMs } = await getRun(runId)
  const isCapture = await ledger().import.count({ where: { runId, spanCount: { gt: 0 } } })
  return (isCapture ? (await explainRun(runId)).unprofiled?.wallMs : undefined) ?? wallMs
}
