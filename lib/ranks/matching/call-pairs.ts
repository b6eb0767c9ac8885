// The calls that two ranks may share, and how well two of them fit at an offset between the ranks' clocks.
import { quickselect } from 'simple-statistics'
import { lastAtMost } from '@/lib/core/binary-search'
import { entryOf } from '@/lib/core/collections'
import { isPointToPoint, needsEveryone, type Call, type Member } from '../digest'
import { CLOCK } from '../thresholds'

/** Calls of one kind on two ranks, by their ends. */
export interface Alike {
  theirs: Call[]
  ends: number[]
  ours: Call[]
  /** The same two lists, by their starts. */
  inOrder: [theirs: Call[], ours: Call[]]
}

export type Pair = [theirs: Call, ours: Call]

export const hasSizes = ({ digest }: Member): boolean => digest.calls.some(({ bytes }) => bytes !== undefined)

/** What a collective has in common on every rank. What each rank puts into the others may differ. */
export function signatureOf({ op, group = '', bytes }: Call, withSizes: boolean): string {
  const isEven = op === 'all_reduce' || op === 'broadcast' || op === 'reduce' || op === 'reduce_scatter'
  return `${op} ${withSizes && isEven ? bytes : ''} ${group}`
}

const byStart = (calls: Call[]): Call[] => calls.toSorted((a, b) => a.start - b.start)

export function callsAlike(reference: Member, member: Member, taken?: Set<Call>): Alike[] {
  const withSizes = hasSizes(reference) && hasSizes(member)
  const kinds = new Map<string, Pick<Alike, 'theirs' | 'ours'>>()
  const file = (own: Member, other: Member, side: 'theirs' | 'ours'): void => {
    for (const call of own.digest.calls) {
      if ((call.peer ?? other.rank) !== other.rank || taken?.has(call)) continue
      const way = call.op === 'send_recv' ? 'both' : String((call.op === 'send') === (side === 'ours'))
      const key = isPointToPoint(call) ? way : signatureOf(call, withSizes)
      entryOf(kinds, key, () => ({ theirs: [], ours: [] }))[side].push(call)
    }
  }
  file(reference, member, 'theirs')
  file(member, reference, 'ours')
  const shared = [...kinds.values()].filter(({ theirs, ours }) => theirs.length > 0 && ours.length > 0)
  return shared.map(({ theirs, ours }) => {
    for (const calls of [theirs, ours]) calls.sort((a, b) => a.end - b.end)
    return { theirs, ours, ends: theirs.map(({ end }) => end), inOrder: [byStart(theirs), byStart(ours)] }
  })
}

export function nearestTo(ascending: ArrayLike<number>, value: number): number {
  const before = Math.max(0, lastAtMost(ascending, value))
  return ascending[before + 1] - value < Math.abs(value - ascending[before]) ? before + 1 : before
}

export const shorterOf = ([theirs, ours]: Pair): number => Math.min(theirs.end - theirs.start, ours.end - ours.start)
export const gapOf = ([theirs, ours]: Pair): number => theirs.end - ours.end

/** 1 for calls that end together, and towards 0 for those that do not. */
export function closeness(pair: Pair, offset: number): number {
  const close = Math.min(CLOCK.apart, shorterOf(pair) * CLOCK.closeness) + CLOCK.slack
  return close / (close + Math.abs(gapOf(pair) - offset))
}

export function meets([theirs, ours]: Pair, offset: number, slack: number): boolean {
  return Math.max(theirs.start, ours.start + offset) <= Math.min(theirs.end, ours.end + offset) + slack
}

/**
 * Each collective with the other rank's that ran at the same time, if this offset leaves next to none alone. That
 * holds on a busy machine too, where ranks leave one call further apart than the next call is.
 */
export function pairsInOrder(reference: Member, member: Member, kinds: Alike[], offset: number): Pair[] | undefined {
  const isCovered = ({ digest }: Member, { start, end }: Call, shift: number): boolean =>
    start + shift >= digest.start && end + shift <= digest.end
  const pairs: Pair[] = []
  let alone = 0
  for (const kind of kinds.filter(({ ours }) => needsEveryone(ours[0]))) {
    const [theirs, ours] = kind.inOrder
    for (let [their, our] = [0, 0]; their < theirs.length || our < ours.length;) {
      if (their < theirs.length && our < ours.length && meets([theirs[their], ours[our]], offset, CLOCK.slack))
        pairs.push([theirs[their++], ours[our++]])
      else if (our === ours.length || theirs[their]?.end < ours[our].end + offset)
        alone += Number(isCovered(member, theirs[their++], -offset))
      else alone += Number(isCovered(reference, ours[our++], offset))
    }
  }
  return pairs.length > 1 && alone <= pairs.length * CLOCK.strays ? pairs : undefined
}

function rankedAt(values: number[], place: number): number {
  quickselect(values, place)
  return values[place]
}

/** On a busy machine ranks leave a call far apart, but still none leaves before the other has come. */
export function offsetsThatMeet(pairs: Pair[], drift = 0): { least: number; most: number } {
  const earliest = pairs.map(([theirs, ours]) => theirs.start - ours.end * (1 + drift))
  const latest = pairs.map(([theirs, ours]) => theirs.end - ours.start * (1 + drift))
  // Whole pairs are left out: a bound between two pairs' would let the last of a few miss its partner.
  const strays = Math.floor(pairs.length * CLOCK.strays)
  return { least: rankedAt(earliest, pairs.length - 1 - strays), most: rankedAt(latest, strays) }
}

export const within = ({ least, most }: { least: number; most: number }, offset: number): number =>
  least < most ? Math.max(least, Math.min(most, offset)) : offset
