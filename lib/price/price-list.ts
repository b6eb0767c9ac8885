import { distinctBy } from '@/lib/core/collections'
import type { Explanation, Lap } from '@/lib/explain/explanation'
import { hostMs, ownDeviceScale, ownHostScale } from '@/lib/explain/laps'
import { producersOf } from '@/lib/explain/producers'
import { Pricer } from '@/lib/explain/replay/pricer'
import type { SpanProfile } from '@/lib/explain/replay/unprofiled'
import { MS } from '@/lib/explain/rows'
import { PRICE } from '@/lib/explain/thresholds'
import { traceOf } from '@/lib/explain/trace'
import type { Profile } from '@/lib/profile/profile'
import type { PriceListRow } from './price-schema'
import { parseScale } from './scale'
import { changesOf } from './targets'

const MAX_ROWS = 24
const MIN_ROWS = 4
/** Each row is a replay of the whole trace; a list replays about this many spans in all. */
const SPAN_BUDGET = 20e6

/** The longest work of a run, as much of it as can be priced on so many ranks. */
export function longestWork(
  profile: SpanProfile,
  { laps, leadLap, wallMs }: Explanation,
  pricer: Pricer,
  ranks = 1,
): Omit<PriceListRow, 'savedMs'>[] {
  // A loader's batches are its lap's work, though the loop only waits for them.
  const producers = producersOf(traceOf(profile.spans))
  function hostWorkMs(lap: Lap): number {
    const own = producers.filter((producer) => producer.lap === lap.id)
    if (!own.some(({ kind }) => kind === 'workers')) return hostMs(lap) + (own.length > 0 ? lap.waitMs : 0)
    // The profiler slows the loop and not the workers, so the real wait may be longer than the profiled one.
    const { removed } = pricer.price(changesOf(pricer.program.trace, parseScale(ownHostScale(lap))))
    return Math.max(hostMs(lap) + lap.waitMs, removed / MS)
  }
  const candidates = laps
    .filter((lap) => lap.parent !== null || lap.id === leadLap)
    .flatMap((lap) => [
      { lap: lap.id, scale: ownHostScale(lap), lengthMs: hostWorkMs(lap) },
      { lap: lap.id, scale: ownDeviceScale(lap, 0), lengthMs: lap.ownDeviceMs },
    ])
    .filter(({ lengthMs }) => lengthMs >= wallMs * PRICE.minListedShare)
    .sort((a, b) => b.lengthMs - a.lengthMs)
  return distinctBy(candidates.toReversed(), ({ scale }) => scale)
    .sort((a, b) => b.lengthMs - a.lengthMs)
    .slice(0, Math.min(MAX_ROWS, Math.max(MIN_ROWS, SPAN_BUDGET / profile.spans.length / ranks)))
}

/** Each piece priced alone, dearest first. */
export function priceList(profile: Profile, explanation: Explanation, roundMs?: number): PriceListRow[] {
  if (profile.type !== 'spans') return []
  const pricer = new Pricer(profile, { skipRounds: explanation.rounds?.skipped, roundMs })
  return longestWork(profile, explanation, pricer)
    .map((row) => ({
      ...row,
      savedMs: pricer.savedMs(changesOf(pricer.program.trace, parseScale(row.scale))) * pricer.rounds,
    }))
    .sort((a, b) => b.savedMs - a.savedMs)
}
