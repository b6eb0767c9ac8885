import { formatMs, formatPercent, plural } from '@/lib/format'
import { whyCoarse } from '../aggregate'
import type { Evidence, Finding, Lap } from '../explanation'
import { lapName, ownHostScale } from '../laps'
import { largest, sumOf } from '../tally'
import { amountIn, code, codeOf, finding, listOf, matters, shareOfRun, type Measured } from './wording'

/** Opening and closing laps costs the profiler a few percent of their parent. */
const MIN_GAP_SHARE = 0.04
/** A range that a framework opens around its own operator: nobody can put a lap inside. */
const FRAMEWORK_RANGE = /^(aten|autograd|c10d|torch)::/

function gapContents(lap: Lap): string {
  const known = lap.parts.filter((part) => part.totalMs - part.waitMs > lap.gapMs * 0.05)
  if (known.length > 0) {
    const named = known.slice(0, 3).map((part) => `${code(part.name)} (${formatMs(part.totalMs - part.waitMs)})`)
    return `The largest things in it are ${new Intl.ListFormat('en-GB').format(named)}.`
  }
  const isSpread = sumOf(lap.parts, (part) => part.totalMs - part.waitMs) > lap.gapMs * 0.05
  return isSpread
    ? `It is spread over ${plural(lap.partCount, 'operator')} and the code between them.`
    : 'The profile has nothing in it.'
}

/** Laps whose children do not add up to them. `tolerance` is how far rounding alone can move a lap's gap. */
export function findGaps(
  measured: Measured,
  evidence: (lap: Lap) => Evidence | null,
  tolerance: (lap: Lap) => number = () => 0,
): Finding[] {
  if (measured.basis === 'operators') return []
  // Between its laps, a thread that does not drive the run is asleep.
  const isAnswerable = (lap: Lap): boolean =>
    lap.parent === null ? lap.id === measured.leadLap : !FRAMEWORK_RANGE.test(lapName(lap))
  const isLarge = (lap: Lap): boolean =>
    lap.gapMs > Math.max(lap.totalMs * MIN_GAP_SHARE, tolerance(lap)) && matters(measured, lap, lap.gapMs, 0.02)
  const laps = measured.laps.filter((lap) => lap.childrenMs > 0 && isLarge(lap) && isAnswerable(lap))
  return laps
    .sort((a, b) => b.gapMs - a.gapMs)
    .slice(0, 10)
    .map((lap) =>
      finding('conservation-gap', lap, lap.gapMs, {
        headline:
          lap.parent === null
            ? `${formatMs(lap.gapMs)}, ${shareOfRun(measured, lap.gapMs)}, lies outside every lap.`
            : `${amountIn(measured, lap, lap.gapMs)} of ${codeOf(lap)}, ${formatPercent(lap.gapMs / lap.totalMs, 0)} of it, lies in no lap.`,
        detail:
          `Its laps, waits and transfers add up to ${formatMs(lap.totalMs - lap.gapMs)} of ${formatMs(lap.totalMs)}. ` +
          `${measured.basis === 'totals' ? '' : `${gapContents(lap)} `}Put a lap around it before you price it.`,
        scales: [ownHostScale(lap)],
        evidence: evidence(lap),
      }),
    )
}

/** The one largest lap that holds too many things for any idea to be priced against it. */
export function findAggregate(measured: Measured, evidence: (lap: Lap) => Evidence | null): Finding[] {
  const coarse = measured.laps.filter((lap) => !FRAMEWORK_RANGE.test(lapName(lap)) && whyCoarse(measured, lap))
  const lap = largest(coarse, ({ workMs }) => workMs)
  if (!lap || !matters(measured, lap, lap.workMs, 0.2)) return []
  const largestParts = lap.parts.toSorted((a, b) => b.totalMs - a.totalMs).slice(0, 3)
  const parts = largestParts.length > 0 ? ` The largest are ${listOf(largestParts.map(({ name }) => name))}.` : ''
  return [
    finding('coarse-aggregate', lap, lap.workMs, {
      headline: `${codeOf(lap)} is ${shareOfRun(measured, lap.totalMs)} and too coarse to price.`,
      detail: `Split it first: ${whyCoarse(measured, lap)}.${parts}`,
      scales: [ownHostScale(lap)],
      evidence: evidence(lap),
    }),
  ]
}
