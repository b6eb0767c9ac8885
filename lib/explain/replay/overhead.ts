import { entryOf, groupBy, sumOf } from '@/lib/core/collections'
import type { ProfileFormat } from '@/lib/profile/profile'
import { SpanRole } from '@/lib/profile/span-roles'
import { hasRole, NONE, SpanFlag, SpanKind, type SpanIndex, type SpanTable, type TrackIndex } from '@/lib/profile/span-table'
import type { Thread } from '../graph/lanes'
import type { Loop } from '../rounds'
import { endOf } from '../rows'
import { OVERHEAD } from '../thresholds'
import type { Trace } from '../trace'

/** What the profiler adds to the host for one span of each sort, in nanoseconds. */
export interface SpanCosts {
  operator: number
  frame: number
  launch: number
  call: number
}

/** A lane's recorded time, cut at the edges of its laps, calls and outermost operators. */
export interface Segments {
  /** Where each ends; it starts where the one before ended, and the first has no length. */
  ends: Float64Array
  /** What the profiler added for the spans that begin in each. */
  costs: Float64Array
  /** By segment: what the profiler took, once, to set itself up. */
  setUp: Map<number, number>
}

const isFrame = (table: SpanTable, row: SpanIndex): boolean => (table.flags[row] & SpanFlag.Frame) !== 0

/** A launch that queued nothing returns at once, as cuDNN's fills of no bytes do, and leaves only a call's record. */
const isEmptyCall = (table: SpanTable, { partner }: Trace['queues'], row: SpanIndex): boolean =>
  table.duration[row] < OVERHEAD.emptyLaunch && partner[row] === NONE

function lowerQuartile(samples: number[]): number {
  return samples.length < OVERHEAD.minSamples ? 0 : new Float64Array(samples).sort()[samples.length >> 2]
}

/**
 * A span that only calls another does next to nothing between the two starts, or the two ends, but be recorded. So the
 * shorter of those gaps time the profiler itself, on this CPU and with these options.
 */
export function probeCosts({ table, lanes, queues }: Trace, format: ProfileFormat): SpanCosts {
  const { kind, parent, start } = table
  const [operators, frames] = [0, 1].map(() => ({ entries: [] as number[], exits: [] as number[] }))
  const launches: number[] = []
  const stride = 1 + 2 * Math.floor(table.length / OVERHEAD.maxProbed)
  for (const { track } of format === 'runner' ? [] : lanes.threads.values()) {
    const last = table.trackOffsets[track + 1] - 1
    for (let row = table.trackOffsets[track]; row < last; row += stride) {
      if (kind[row] === SpanKind.Launch && !isEmptyCall(table, queues, row)) launches.push(table.duration[row])
      const outer = parent[row]
      if (outer === NONE || kind[row] !== SpanKind.Operator || kind[outer] !== SpanKind.Operator) continue
      if (isFrame(table, row) !== isFrame(table, outer)) continue
      const gaps = isFrame(table, row) ? frames : operators
      if (outer === row - 1) gaps.entries.push(start[row] - start[outer])
      // Only of a span without children is it known at once that it is its parent's last.
      if (start[row + 1] >= endOf(table, outer)) gaps.exits.push(endOf(table, outer) - endOf(table, row))
    }
  }
  const [operator, frame] = [operators, frames].map(({ entries, exits }) =>
    Math.min(OVERHEAD.most.span, OVERHEAD.timesGaps * (lowerQuartile(entries) + lowerQuartile(exits))),
  )
  const share = format === 'kineto' ? OVERHEAD.ofLaunch.kineto : OVERHEAD.ofLaunch.other
  const launch = Math.min(OVERHEAD.most.launch, lowerQuartile(launches) * share)
  return { operator, frame, launch, call: launch * OVERHEAD.callOfLaunch }
}

function costOf(table: SpanTable, queues: Trace['queues'], row: SpanIndex, costs: SpanCosts): number {
  const kind = table.kind[row]
  if (kind < SpanKind.Call) return isFrame(table, row) ? costs.frame : costs.operator
  const isLaunch = kind === SpanKind.Launch || kind === SpanKind.CopyCall
  return isLaunch && !isEmptyCall(table, queues, row) ? costs.launch : costs.call
}

interface Cuts {
  ends: Float64Array
  costs: Float64Array
  /** Twice the row whose edge each cut is, and one more for its end. */
  edges: Uint32Array
}

const newCuts = (count: number): Cuts => ({
  ends: new Float64Array(count),
  costs: new Float64Array(count),
  edges: new Uint32Array(count),
})

function cutThread({ table, tree, queues, isBlocking }: Trace, { track }: Thread, spanCosts: SpanCosts): Cuts {
  const [first, last] = [table.trackOffsets[track], table.trackOffsets[track + 1]]
  const { ends, costs, edges } = newCuts(2 * (last - first))
  const open: SpanIndex[] = []
  let [count, owed] = [0, 0]
  const cut = (time: number, edge: number): void => {
    ends[count] = count > 0 ? Math.max(time, ends[count - 1]) : time
    costs[count] = owed
    edges[count++] = edge
    owed = 0
  }
  const closeUpTo = (time: number): void => {
    for (let row = open.at(-1); row !== undefined && endOf(table, row) <= time; row = open.at(-1)) {
      cut(endOf(table, row), 2 * row + 1)
      open.pop()
    }
  }
  for (let row = first; row < last; row++) {
    closeUpTo(table.start[row])
    const cost = costOf(table, queues, row, spanCosts)
    // The time inside a blocking call is the device's.
    if (isBlocking[row]) owed += cost
    if (table.kind[row] !== SpanKind.Operator || tree.partOf[row] === row || tree.isLap(row)) {
      cut(table.start[row], 2 * row)
      open.push(row)
    }
    if (!isBlocking[row]) owed += cost
  }
  closeUpTo(Infinity)
  return { ends: ends.subarray(0, count), costs: costs.subarray(0, count), edges: edges.subarray(0, count) }
}

function merge(one: Cuts, other: Cuts): Cuts {
  const both = newCuts(one.ends.length + other.ends.length)
  for (let [at, a, b] = [0, 0, 0]; at < both.ends.length; at++) {
    const isOne = b === other.ends.length || (a < one.ends.length && one.ends[a] <= other.ends[b])
    const from = isOne ? one : other
    const index = isOne ? a++ : b++
    both.ends[at] = from.ends[index]
    both.costs[at] = from.costs[index]
    both.edges[at] = from.edges[index]
  }
  return both
}

/**
 * A profiler allocates its buffers, and reads each module, when it first needs them. That shows in the first round as a
 * pause, outside any runtime call, that the same place never has again.
 */
function findSetUp({ table }: Trace, { ends, edges }: Cuts, loop: Loop): Map<number, number> {
  const placeOf = (index: number): number => 2 * table.name[edges[index] >> 1] + (edges[index] & 1)
  const pauses: number[] = []
  let index = 1
  for (; index < ends.length && ends[index] <= loop.ends[0]; index++) {
    const row = edges[index] >> 1
    const isInCall = edges[index] & 1 && table.kind[row] >= SpanKind.Call
    const isPause = ends[index - 1] >= loop.starts[0] && ends[index] - ends[index - 1] >= OVERHEAD.setUp.least
    if (isPause && !isInCall && !hasRole(table, row, SpanRole.LoaderWait)) pauses.push(index)
  }
  const later = new Map(pauses.map((pause) => [placeOf(pause), -1]))
  const until = loop.ends[Math.min(loop.ends.length - 1, OVERHEAD.setUp.roundsCompared)]
  for (; pauses.length > 0 && index < ends.length && ends[index] <= until; index++) {
    const longest = later.get(placeOf(index))
    if (longest !== undefined) later.set(placeOf(index), Math.max(longest, ends[index] - ends[index - 1]))
  }
  const setUp = new Map<number, number>()
  for (const pause of pauses) {
    const [length, usual] = [ends[pause] - ends[pause - 1], later.get(placeOf(pause)) ?? -1]
    if (usual >= 0 && usual < length / 2 && length <= OVERHEAD.setUp.most) setUp.set(pause, length - usual)
  }
  return setUp
}

/** Where on each lane the profiler's time lies. */
export class Overhead {
  private readonly members: Map<TrackIndex, Thread[]>
  private readonly segments = new Map<TrackIndex, Segments>()
  readonly isNone: boolean

  constructor(
    private readonly trace: Trace,
    readonly costs: SpanCosts,
    private readonly loop: Loop | undefined,
  ) {
    this.members = groupBy(trace.lanes.threads.values(), ({ lane }) => lane)
    this.isNone = sumOf(Object.values(costs), (cost: number) => cost) === 0
  }

  of(lane: TrackIndex): Segments {
    return entryOf(this.segments, lane, () => {
      const threads = this.isNone ? [] : (this.members.get(lane) ?? [])
      const [first = newCuts(0), ...helpers] = threads.map((thread) => cutThread(this.trace, thread, this.costs))
      const cuts = helpers.reduce(merge, first)
      const hasSetUp = this.loop && this.costs.operator > 0 && lane === this.trace.lanes.lead?.track
      return {
        ends: cuts.ends,
        costs: cuts.costs,
        setUp: hasSetUp ? findSetUp(this.trace, cuts, this.loop) : new Map(),
      }
    })
  }
}
