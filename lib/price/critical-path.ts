import { lastAtMost } from '@/lib/core/binary-search'
import { addTo, entryOf, sumOf } from '@/lib/core/collections'
import { sumOwnTime } from '@/lib/explain/conservation'
import { Coverage } from '@/lib/explain/coverage'
import type { LapId } from '@/lib/explain/explanation'
import { GAP } from '@/lib/explain/laps'
import type { Run } from '@/lib/explain/replay/course'
import type { Finish } from '@/lib/explain/replay/finish'
import type { Replay } from '@/lib/explain/replay/replay'
import { handOverOf, issuingLane } from '@/lib/explain/replay/schedule'
import type { Unprofiled } from '@/lib/explain/replay/unprofiled'
import { MS, type Window } from '@/lib/explain/rows'
import { isDeviceKind, NONE, type SpanIndex, type TrackIndex } from '@/lib/profile/span-table'
import type { CriticalPath, CriticalRow } from './price-schema'

interface Chain {
  deviceRows: SpanIndex[]
  /** Host spans that waited for a producer. */
  takes: SpanIndex[]
  /** Recorded stretches of host work by lane, latest first. */
  stretches: Map<TrackIndex, Window[]>
}

/** Walks back from the finish, always to whatever held the present event up. */
function walkBack(replay: Replay, finish: Finish, from: number): Chain {
  const { trace } = replay
  const chain: Chain = { deviceRows: [], takes: [], stretches: new Map() }
  /** By lane, the first hold that has been walked past, so that two events at one instant cannot make a loop. */
  const passed = new Map<TrackIndex, number>()
  let row = 'row' in finish ? finish.row : NONE
  let [lane, time] = 'lane' in finish ? [finish.lane, finish.recorded] : [NONE, 0]
  for (;;) {
    for (; row !== NONE && trace.queues.issued[row] >= from; row = replay.heldBy[row]) {
      chain.deviceRows.push(row)
      ;[lane, time] = [issuingLane(trace, row), handOverOf(trace, row)]
    }
    if (row !== NONE || lane === NONE || time <= from) return chain
    const { holds } = replay.clockOf(lane)
    const index = lastAtMost(holds.to, time, 0, passed.get(lane))
    entryOf(chain.stretches, lane, () => []).push({ from: Math.max(from, holds.to[index] ?? 0), to: time })
    if (index < 0 || holds.to[index] < from) return chain
    passed.set(lane, index)
    const by = holds.by[index]
    if (by === NONE) {
      lane = trace.lanes.leads.get(trace.table.tracks[lane].process)?.track ?? NONE
      time = holds.to[index]
    } else if (isDeviceKind(trace.table.kind[by])) row = by
    else {
      if (replay.waits.has(by)) chain.takes.push(by)
      time = holds.from[index]
    }
  }
}

export function criticalPath({ trace, course, stretch }: Unprofiled, { replay, finish, length }: Run): CriticalPath {
  const { tree } = trace
  const chain = walkBack(replay, finish, course.from)

  // Stretches are kept on each lane's scaled clock, on which their lengths are the replay's.
  const scaled = (lane: TrackIndex, time: number): number => replay.paceOf(lane).upTo(time)
  const onPath = new Map<TrackIndex, Coverage>()
  for (const [lane, stretches] of chain.stretches) {
    const union = entryOf(onPath, lane, () => new Coverage())
    for (const { from, to } of stretches.reverse()) union.add(scaled(lane, from), scaled(lane, to))
  }
  const host = sumOwnTime(
    trace,
    ({ track }, start, end) => onPath.get(track)?.within(scaled(track, start), scaled(track, end)) ?? 0,
  )

  // Spans that overlap their successor count only up to its start.
  const device = new Map<LapId, number>()
  let nextStart = Infinity
  for (const row of chain.deviceRows) {
    const start = replay.ends[row] - replay.lengthOf(row)
    const counted = Math.max(0, Math.min(replay.ends[row], nextStart) - start)
    addTo(device, tree.lapOf[row], counted)
    nextStart = Math.min(nextStart, start)
  }

  const waits = new Map<LapId, number>()
  for (const row of chain.takes) addTo(waits, tree.lapOf[row], replay.waits.get(row) ?? 0)

  const rowOf = (side: CriticalRow['side'], [lap, time]: [LapId, number]): CriticalRow =>
    lap === NONE
      ? { lap: null, path: ['(no launch)'], side, ms: (time * stretch) / MS }
      : {
          lap,
          path: [...tree.pathOf(lap), ...(tree.nodes[lap].children.size > 0 ? [GAP] : [])],
          side,
          ms: (time * stretch) / MS,
        }
  const rows = [
    ...[...host.entries()].filter(([, time]) => time >= 1).map((entry) => rowOf('host', entry)),
    ...[...device].filter(([, time]) => time >= 1).map((entry) => rowOf('device', entry)),
    ...[...waits].filter(([, time]) => time >= 1).map((entry) => rowOf('wait', entry)),
  ].sort((a, b) => b.ms - a.ms)
  return { rows, latencyMs: (length * stretch) / MS - sumOf(rows, ({ ms }) => ms) }
}
