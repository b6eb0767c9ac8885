import { lastAtMost } from '@/lib/core/binary-search'
import { entryOf } from '@/lib/core/collections'
import { SpanRole } from '@/lib/profile/span-roles'
import { hasRole, SpanKind, SpanTable, type SpanIndex, type TrackIndex } from '@/lib/profile/span-table'
import type { Highlight } from '../explanation'
import { Thread, type HostLanes } from '../graph/lanes'
import { Queues } from '../graph/queues'
import type { Loop } from '../rounds'
import { endOf } from '../rows'
import type { Trace } from '../trace'
import { laneOf } from './changes'
import { timeMapOf, type TimeMap } from './lane-clock'
import type { Unprofiled } from './unprofiled'

const isDetail = ({ table, tree }: Trace, row: SpanIndex): boolean =>
  tree.partOf[row] !== row && !hasRole(table, row, SpanRole.Fed | SpanRole.Blocked) && !tree.isLap(row)

function retimeLanes({ threads, leads, lead }: HostLanes, mapOf: (lane: TrackIndex) => TimeMap): HostLanes {
  const moved = new Map<TrackIndex, Thread>()
  for (const thread of threads.values()) {
    const [start, end] = [thread.start, thread.end].map(mapOf(thread.lane))
    moved.set(thread.track, Object.assign(new Thread(thread.track, thread.process, start), thread, { start, end }))
  }
  const twin = (thread: Thread): Thread => moved.get(thread.track) ?? thread
  return {
    threads: moved,
    leads: new Map([...leads].map(([name, one]) => [name, twin(one)])),
    lead: lead && twin(lead),
  }
}

/** The trace that the program would have left without a profiler, and its rounds. Its rows, laps and links are the recording's. */
export function retime({ trace, loop, baseline: { replay, finish }, stretch }: Unprofiled): [Trace, Loop | undefined] {
  const { table: recorded } = trace
  const maps = new Map<TrackIndex, TimeMap>()
  const mapOf = (lane: TrackIndex): TimeMap => entryOf(maps, lane, () => timeMapOf(replay.clockOf(lane), stretch))
  const [start, duration] = [new Float64Array(recorded.length), new Float64Array(recorded.length)]
  for (let track = 0; track < recorded.tracks.length; track++) {
    const lane = trace.lanes.threads.get(track)?.lane
    const timeOf = lane === undefined ? undefined : mapOf(lane)
    let latest = 0
    for (let row = recorded.trackOffsets[track]; row < recorded.trackOffsets[track + 1]; row++) {
      // Most rows are operators inside others, or frames, of which no finding reads more than their order.
      if (recorded.kind[row] === SpanKind.Operator && isDetail(trace, row)) {
        start[row] = latest
        continue
      }
      const begins = timeOf ? timeOf(recorded.start[row]) : (replay.ends[row] - replay.lengthOf(row)) * stretch
      const ends = timeOf ? timeOf(endOf(recorded, row)) : replay.ends[row] * stretch
      start[row] = latest = Math.max(latest, Math.round(begins))
      duration[row] = Math.max(0, Math.round(ends) - latest)
    }
  }
  const table = new SpanTable({ ...recorded, start, duration })
  const queues = new Queues(table, trace.queues)
  const lanes = retimeLanes(trace.lanes, mapOf)
  const blockingEnds = trace.blockingRows.map((row, index) =>
    Math.max(start[row], Math.round(mapOf(laneOf(trace, row))(trace.blockingEnds[index]))),
  )
  const tree = trace.tree.retimed(table, lanes)
  const retimed = { ...trace, table, queues, lanes, tree, blockingEnds, end: Math.round(finish.time * stretch) }
  if (!loop) return [retimed, undefined]
  const timeOf = mapOf(tree.nodes[loop.lap].thread.lane)
  const [starts, ends] = [loop.starts, loop.ends].map((times) => times.map((time) => Math.round(timeOf(time))))
  return [retimed, { ...loop, starts, ends, lengths: ends.map((end, index) => end - starts[index]) }]
}

/** Evidence from a retimed trace, as a window of the recording, which is what the timeline shows. */
export function asRecorded({ rows, startNs, endNs }: Highlight, retimed: Trace, { table, lanes }: Trace): Highlight {
  const track = lanes.lead?.track ?? 0
  const [first, last] = [table.trackOffsets[track], table.trackOffsets[track + 1]]
  const recordedTime = (time: number): number => {
    const starting = rows.find((row) => retimed.table.start[row] === time)
    const ending = rows.find((row) => endOf(retimed.table, row) === time)
    if (starting !== undefined) return table.start[starting]
    if (ending !== undefined) return endOf(table, ending)
    const row = lastAtMost(retimed.table.start, time, first, last)
    return row < first ? time : table.start[row] + time - retimed.table.start[row]
  }
  const [from, to] = [recordedTime(startNs), recordedTime(endNs)]
  return { rows, startNs: Math.min(from, to), endNs: Math.max(from, to) }
}
