import { median, quantile } from 'simple-statistics'
import { entryOf, groupBy } from '@/lib/core/collections'
import { DEFAULT_GROUP, isPointToPoint, needsEveryone, type Member } from '../digest'
import { hasSizes, nearestTo, signatureOf } from './call-pairs'
import { meet, type Meeting, type Part } from './meeting'

const SAMPLE = { calls: 40, ranks: 6 }
/** A larger group is chosen if its ranks leave together within this multiple of the closest group's spread. */
const AS_CLOSE = 4
/** As a multiple of what two clocks may be off. */
const LATER = 20

const spread = <Item>(items: Item[], most: number): Item[] =>
  items.filter((_, at) => at % Math.ceil(items.length / most) === 0)

/**
 * Where a capture does not say which group a call is of, its thread or stream does, since each serves one. It is the
 * largest of the rank's groups whose ranks leave those calls together. Undefined is the whole job.
 */
function groupsOfTracks(members: Member[], parts: Part[][]): Map<number, number[] | undefined>[] {
  const placeOf = new Map(members.map(({ rank }, place) => [rank, place]))
  const ends = new Map<number, number[]>()
  const endsOf = (place: number): number[] =>
    entryOf(ends, place, () => parts[place].map(({ end }) => end).sort((a, b) => a - b))
  return members.map(({ rank, subgroups = [] }, place) => {
    const own = subgroups.filter((ranks) => ranks.includes(rank)).sort((a, b) => b.length - a.length)
    const tracks = groupBy(
      own.length > 0 ? parts[place].filter(({ call }) => !call.group) : [],
      ({ call }) => call.track,
    )
    const groupOf = (calls: Part[]): number[] | undefined => {
      const spreads = [members.map((member) => member.rank), ...own].map((ranks) => {
        const others = ranks.flatMap((other) => (other === rank ? [] : (placeOf.get(other) ?? [])))
        const times = spread(others, SAMPLE.ranks)
          .map(endsOf)
          .filter(({ length }) => length > 0)
        const worst = ({ end }: Part): number =>
          Math.max(...times.map((list) => Math.abs(list[nearestTo(list, end)] - end)))
        return times.length > 0 ? quantile(spread(calls, SAMPLE.calls).map(worst), 0.25) : Infinity
      })
      const lengths = median(calls.map(({ start, end }) => end - start))
      const limit = Math.min(...spreads) * AS_CLOSE + 2 * calls[0].slack + lengths / 20
      return own[spreads.findIndex((time) => time <= limit) - 1]
    }
    return new Map([...tracks].map(([track, calls]) => [track, groupOf(calls)]))
  })
}

interface Sequence {
  size: number
  isInferred: boolean
  /** By place. */
  calls: Map<number, Part[]>
}

/**
 * Takes the next call of every rank, if they ran at one time. If not, some capture lacks the one that ended first, which
 * stays unmatched: so captures that begin at different calls, or that dropped some, fall into step again.
 */
function matchSequence({ size, isInferred, calls }: Sequence, windows: [number, number][], reach: number): Meeting[] {
  const queues = [...calls].map(([place, parts]) => ({ parts, next: 0, window: windows[place] }))
  const isInStep = queues.every(({ parts }) => parts.length === queues[0].parts.length)
  const meetings: Meeting[] = []
  for (;;) {
    let first: Part | undefined
    for (const { parts, next } of queues)
      if (next < parts.length && !(first && first.end <= parts[next].end)) first = parts[next]
    if (!first) return meetings
    const { start, end, slack, call } = first
    const limit = end + slack + (isInStep && !needsEveryone(call) ? reach : 0)
    const isThere = ({ parts, next }: (typeof queues)[number]): boolean =>
      next < parts.length && parts[next].start - parts[next].slack <= limit
    const there = queues.filter(isThere)
    // A rank whose capture does not cover this time is as good as missing.
    const isWhole =
      there.length === queues.length ||
      queues.every((queue) => isThere(queue) || queue.window[0] > start || queue.window[1] < end)
    // A call that begins only as another ends, and then lasts long, is the next one.
    const isNext = (part: Part): boolean =>
      needsEveryone(call) && part.start > end && part.end - end > LATER * (slack + part.slack)
    if (isWhole && there.length > 1 && !there.some((queue) => isNext(queue.parts[queue.next])))
      meetings.push(
        meet(
          there.map((queue) => queue.parts[queue.next++]),
          size,
          isInferred,
        ),
      )
    else
      for (const queue of there)
        if (queue.parts[queue.next].end <= end + (there.length > 2 ? end - start : 0)) queue.next++
  }
}

/** Matches collectives by group, kind and order. `reach` is how long a rank may come after a broadcast's root has gone. */
export function matchCollectives(
  members: Member[],
  parts: Part[][],
  windows: [number, number][],
  reach: number,
): Meeting[] {
  const withSizes = members.every(hasSizes)
  const collectives = parts.map((ofRank) => ofRank.filter(({ call }) => !isPointToPoint(call)))
  const groups = groupsOfTracks(members, collectives)
  const sequences = new Map<string, Sequence>()
  for (const [place, ofRank] of collectives.entries()) {
    const { worldSize = members.length, subgroups } = members[place]
    for (const part of ofRank) {
      const { call } = part
      const ranks = call.group ? undefined : groups[place].get(call.track)
      const key = signatureOf(call, withSizes) + (ranks ? `${ranks[0]} ${ranks[1]} ${ranks.length}` : '')
      const create = (): Sequence => ({
        size: call.groupSize ?? ranks?.length ?? (call.group && call.group !== DEFAULT_GROUP ? 0 : worldSize),
        isInferred: !call.group && subgroups !== undefined,
        calls: new Map(),
      })
      entryOf(entryOf(sequences, key, create).calls, place, () => []).push(part)
    }
  }
  return [...sequences.values()].flatMap((sequence) =>
    matchSequence({ ...sequence, size: sequence.size || sequence.calls.size }, windows, reach),
  )
}
