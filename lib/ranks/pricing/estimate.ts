import { sumOf } from '@/lib/core/collections'
import { UNTIMED_ROUND } from '@/lib/explain/replay/doubts'
import { MS } from '@/lib/explain/rows'
import type { Estimate } from '@/lib/price/hooks'
import type { CriticalPath, CriticalRow } from '@/lib/price/price-schema'
import type { Scale } from '@/lib/price/scale'
import { nameRanks } from '../wording'
import type { JobDoubt, JobPricer, JobSaving, Replayed } from './job-pricer'

function reasonFor(doubt: JobDoubt, { analysis: { job }, toldMs }: JobPricer): string {
  switch (doubt) {
    case 'overhead':
      return toldMs
        ? "the profiler's cost is not spread evenly over the ranks; only a bench of the change would narrow it"
        : UNTIMED_ROUND
    case 'noise':
      return 'the rounds differ from each other; a trace of more rounds would narrow it'
    case 'neighbours':
      return 'the work that stays can run at another speed once this changes; only a bench of the change would narrow it'
    case 'missing':
      return `the job may wait for ${nameRanks(job.missing)}, of which there is no trace; import every rank to narrow it`
    case 'unmatched':
      return 'calls with no match on the other ranks keep their length, waits included; capture the same rounds on every rank'
    case 'health':
      return "a rank's trace is faulty, so record it again"
  }
}

/** Whose work, and which collectives, set the steady pace; in proportion, over the whole length. */
function pathOf({ analysis: { job } }: JobPricer, { outcome, pace }: Replayed, length: number): CriticalPath {
  const { ranks, ops } = outcome.chain(pace.place, pace.since)
  const rows: CriticalRow[] = [
    ...[...ranks].map(([place, ms]) => ({
      lap: null,
      path: [`rank ${job.members[place].rank}`],
      side: 'work' as const,
      ms,
    })),
    ...[...ops].map(([op, ms]) => ({ lap: null, path: [op], side: 'transfer' as const, ms })),
  ].filter(({ ms }) => ms > 0)
  const total = sumOf(rows, ({ ms }) => ms)
  return {
    rows: rows.map((row) => ({ ...row, ms: (row.ms / total) * (length / MS) })).sort((a, b) => b.ms - a.ms),
    latencyMs: total > 0 ? 0 : length / MS,
  }
}

export function estimateOf(pricer: JobPricer, saving: JobSaving, scales: Scale[]): Estimate {
  const { job, skipRounds } = pricer.analysis
  const { saved, low, high, removed, doubts } = saving
  const rangeOver = (count: number): Pick<Estimate, 'savedMs' | 'lowMs' | 'highMs'> => ({
    savedMs: saved / MS / count,
    lowMs: low / MS / count,
    highMs: high / MS / count,
  })
  const notes = doubts.map(
    (doubt, at) => `${at === 0 ? 'The saving is a range mainly because' : 'Also,'} ${reasonFor(doubt, pricer)}.`,
  )
  if (removed === 0 && saved === 0 && scales.some(({ factor }) => factor !== 1)) {
    notes.push('This changes nothing: those ranks have no such work there.')
  }
  const { start, end, edges } = job.members[pricer.analysis.telling].digest
  return {
    ...rangeOver(1),
    wallMs: (end - (skipRounds > 0 ? (edges.at(skipRounds) ?? start) : start)) / MS,
    replayedMs: pricer.length / MS,
    removedMs: removed / MS,
    rounds: job.hasLoop ? { count: pricer.rounds, roundMs: pricer.round / MS, ...rangeOver(pricer.rounds) } : null,
    isInRounds: Math.abs(saving.savedInRounds) > Math.abs(saved) / 2,
    hiddenBehind: "other work, its own or another rank's",
    criticalPath: {
      before: pathOf(pricer, pricer.before, pricer.length),
      after: pathOf(pricer, saving.after, pricer.length - saved),
    },
    notes,
  }
}
