// Every rank leaves a collective at about the same moment, so the ends of calls show how two clocks differ.
import { extent, median, medianSorted } from 'simple-statistics'
import { distinctBy, largest, sumOf } from '@/lib/core/collections'
import { US } from '@/lib/explain/rows'
import { isPointToPoint, type Call, type Member } from '../digest'
import { CLOCK, SAME_JOB } from '../thresholds'
import {
  callsAlike,
  closeness,
  gapOf,
  meets,
  nearestTo,
  offsetsThatMeet,
  pairsInOrder,
  shorterOf,
  within,
  type Pair,
} from './call-pairs'
import { OffsetSearch } from './offset-search'

/** A time of one capture is `time * (1 + drift) + offset` in another. Nanoseconds. */
export interface ClockFit {
  offset: number
  drift: number
  /** How far apart the two ends of one call usually are even so. */
  error: number
  /** Of the calls that the two could share, those that then meet. */
  share: number
  score: number
  /** The member's sends and receives that plainly have their other end on the reference. */
  messages: Call[]
  /** Whether no other alignment fits nearly as well. */
  isDistinct: () => boolean
}

/** The offset by the two files' own clocks, where both have one. */
export function statedOffset(reference: Member, member: Member): number | undefined {
  if (reference.runId === member.runId) return 0
  return reference.startUs === undefined || member.startUs === undefined
    ? undefined
    : (member.startUs - reference.startUs) * US
}

export function areConcurrent(reference: Member, member: Member): boolean {
  const offset = statedOffset(reference, member)
  return (
    offset !== undefined &&
    member.digest.start + offset < reference.digest.end &&
    member.digest.end + offset > reference.digest.start
  )
}

/** The middle and the width of the closest half of some values: right even where the other half is of other events. */
function densestHalf(values: number[]): { middle: number; width: number } {
  const sorted = new Float64Array(values).sort()
  const span = sorted.length >> 1
  let first = 0
  for (let at = 1; at + span < sorted.length; at++) {
    if (sorted[at + span] - sorted[at] < sorted[first + span] - sorted[first]) first = at
  }
  return {
    middle: medianSorted([...sorted.subarray(first, first + span + 1)]),
    width: sorted[first + span] - sorted[first],
  }
}

/** Two clocks' rates differ by the slope between the early pairs and the late ones, if that explains their gaps. */
function driftOf(pairs: Pair[], width: number): number {
  if (pairs.length < CLOCK.drift.pairs) return 0
  const inOrder = pairs.toSorted((a, b) => a[1].end - b[1].end)
  const third = Math.floor(pairs.length / 3)
  const [early, late] = [inOrder.slice(0, third), inOrder.slice(-third)]
  const rise = (of: (pair: Pair) => number): number => median(late.map(of)) - median(early.map(of))
  const drift = rise(gapOf) / rise(([, ours]) => ours.end)
  const left = densestHalf(pairs.map((pair) => gapOf(pair) - drift * pair[1].end)).width
  return Math.abs(drift) < CLOCK.drift.most && left < width / 2 && width > CLOCK.slack ? drift : 0
}

/**
 * The offset at which a member's calls end with the reference's. Undefined where they have no kind of call in common.
 * `taken` are messages that are known to be a third rank's.
 */
export function fitClock(reference: Member, member: Member, taken?: Set<Call>): ClockFit | undefined {
  const kinds = callsAlike(reference, member, taken)
  const total = sumOf(kinds, ({ ours }) => ours.length)
  const main = largest(kinds, ({ theirs, ours }) => Math.min(theirs.length, ours.length))
  if (!main) return undefined
  const stated = statedOffset(reference, member)
  const search = new OffsetSearch(kinds, main, (offset) => pairsInOrder(reference, member, kinds, offset))
  const best = search.best(stated)

  // Of our calls that are nearest to one of theirs, the others went to a third rank.
  const byGap = search
    .pairsAt(best.offset)
    .sort((a, b) => Math.abs(gapOf(b) - best.offset) - Math.abs(gapOf(a) - best.offset))
  const nearest = distinctBy(byGap, ([theirs]) => theirs)
  const met = nearest.filter((pair) => meets(pair, best.offset, CLOCK.slack + shorterOf(pair)))
  const pairs = best.together ?? (met.length > 0 ? met : nearest)
  const drift = driftOf(pairs, densestHalf(pairs.map(gapOf)).width)
  const { middle: usual, width } = densestHalf(pairs.map((pair) => gapOf(pair) - drift * pair[1].end))
  const { least, most } = offsetsThatMeet(pairs, drift)
  const middle = within({ least, most }, usual)
  const error = Math.max(CLOCK.slack, least < most ? Math.min(width, most - least) : width)
  // Ranks do not leave a collective quite together, so clocks that agree as well as that are left as they are.
  const doubt = error + Math.min(CLOCK.apart, median(pairs.map(shorterOf)) * CLOCK.closeness)
  const isPossible = (offset: number): boolean =>
    least >= most || (offset >= least - CLOCK.slack && offset <= most + CLOCK.slack)
  // Calls that wait long for a third rank meet at many offsets, so their meeting excuses only what the ends scatter by.
  const [lowest, highest] = extent(pairs.map(gapOf))
  const isBelieved = (offset: number): boolean =>
    best.together !== undefined && offset === best.offset
      ? Math.abs(middle - offset) <= doubt + highest - lowest
      : Math.abs(middle - offset) <= doubt && isPossible(offset)
  const offset = stated !== undefined && drift === 0 && isBelieved(stated) ? stated : middle
  const meeting = search
    .pairsAt(offset)
    .filter((pair) => meets(pair, offset + drift * pair[1].end, Math.min(2 * error, shorterOf(pair))))
  const possible = sumOf(kinds, ({ theirs, ours }) => Math.min(theirs.length, ours.length))
  const isDistinct = (): boolean => {
    const spacing = (main.ends[main.ends.length - 1] - main.ends[0]) / main.ends.length
    const spreadAt = (at: number): number =>
      densestHalf(search.pairsAt(at).map((pair) => gapOf(pair) - drift * pair[1].end)).width
    const rivals = search
      .others()
      .filter(
        (other) =>
          Math.abs(other - offset) > spacing / 2 && Math.abs(other - offset) < (spacing * main.ends.length) / 4,
      )
    return (
      width <= SAME_JOB.exact || (rivals.length > 0 && Math.min(...rivals.map(spreadAt)) > width * SAME_JOB.distinct)
    )
  }
  const share = Math.min(1, (meeting.length / search.sample.length) * (total / possible))
  const messages = kinds.flatMap(({ theirs, ends, ours }) =>
    ours.filter((call) => {
      const own = offset + drift * call.end
      return (
        isPointToPoint(call) &&
        call.op !== 'send_recv' &&
        closeness([theirs[nearestTo(ends, call.end + own)], call], own) > 0.5
      )
    }),
  )
  return {
    offset,
    drift,
    error: error + Math.abs(middle - offset),
    share,
    messages,
    score: best.score / search.sample.length,
    isDistinct,
  }
}
