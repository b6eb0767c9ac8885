// What a trial's samples come to, by the judge of every bench and every lever.
import { buildReport, type BenchRecord } from '@/lib/bench/build-report'
import { designSchema, type Design } from '@/lib/bench/design'
import type { Bench } from '@/lib/bench/report'
import { tidy } from '@/lib/decisions/amounts'
import { benchBarOf, judgeAttempt } from '@/lib/decisions/attempt'
import { whyKilled } from '@/lib/decisions/criterion'
import type { Criterion } from '@/lib/decisions/records'
import type { Offer, Trial } from './spec'

/** A smaller share of a round is not worth a change to the program. */
export const LEAST_SHARE = 0.02
const CHECK = 'The training check'

/** A fix whose likely price is next to nothing is tried only if all of its range is a gain. */
export const criterionAt = (roundMs: number, offer?: Offer): Criterion => ({
  pricedUnderMs: tidy(roundMs * LEAST_SHARE),
  ...(offer && offer.savedMs < (roundMs * LEAST_SHARE) / 2 && { noWin: true }),
  failedGate: true,
})

export const whyNotTried = (offer: Offer, roundMs: number): string | undefined =>
  whyKilled(criterionAt(roundMs, offer), offer)

/** A lever's bench, given the round that it would shorten, or one of a whole set. */
export const designOf = (roundMs?: number): Design =>
  designSchema.parse({
    metric: { name: 'round', unit: 's' },
    minEffect: LEAST_SHARE,
    gates: { check: CHECK },
    bar: roundMs && benchBarOf(criterionAt(roundMs), { baselineMs: roundMs, rounds: 1 }),
  })

export const labelOf = (fixes: string[]): string => fixes.join(' + ') || 'as it is'

type Facts = Pick<BenchRecord, 'id' | 'example' | 'createdAt' | 'pod'> & Pick<Bench, 'name' | 'workload'>
const UNSTORED: Facts = { id: '', name: '', example: false, createdAt: '' }

export function benchOf(trial: Trial, roundMs?: number, { name, workload, ...facts }: Facts = UNSTORED): Bench {
  const { samples, check, remarks, before, after } = trial
  const labels = { before: labelOf(before.fixes), after: labelOf(after.fixes) }
  return buildReport(
    { name, workload, labels, kind: 'commands', design: designOf(roundMs) },
    { ...facts, status: check ? 'done' : 'cancelled', samples, check, notes: remarks },
  )
}

export function judgeLever(trial: Trial, roundMs: number): ReturnType<typeof judgeAttempt> & { bench: Bench } {
  const bench = benchOf(trial, roundMs)
  const judgement = judgeAttempt(criterionAt(roundMs), bench, { baselineMs: roundMs, rounds: 1 })
  const why = !trial.check
    ? 'Time ran out before it had started.'
    : trial.check.passed
      ? judgement.why
      : `${trial.check.detail}.`
  return { ...judgement, why, bench }
}

export const meanMs = (bench: Bench, arm: 'before' | 'after'): number => (bench.arms[arm].mean ?? NaN) * 1000

/** Whether a set that is proven faster than the original is as fast as another, by their benches against it. */
export function isAsFast(one: Bench, other: Bench): boolean {
  const isClearlySlower = (one.low ?? 0) > (other.high ?? Infinity)
  return (
    one.verdict === 'faster' && !isClearlySlower && meanMs(other, 'after') > (1 - LEAST_SHARE) * meanMs(one, 'after')
  )
}
