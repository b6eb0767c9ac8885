import { firstWhere } from '@/lib/core/binary-search'
import { NONE, SpanFlag, type SpanIndex } from '@/lib/profile/span-table'
import type { Thread } from '../graph/lanes'
import type { Producer, Take } from '../producers'
import { endOf } from '../rows'
import { THREAD } from '../thresholds'
import type { Trace } from '../trace'

/** A point at which a host lane may be held up, or at which the replay's progress is read. */
export type ReplayStep = { time: number; thread: Thread } & (
  | { type: 'take'; producer: number; take: Take }
  | { type: 'block'; index: number }
  | { type: 'wake'; asleepSince: number; leader: Thread }
  | { type: 'mark' }
)

/** A trace's events in an order in which each depends only on earlier ones: the order in which the host issued them. */
export interface ReplayOrder {
  steps: ReplayStep[]
  deviceRows: SpanIndex[]
  /** By position in `deviceRows`: the lane that queued it, and the recorded time at which that had handed it over. */
  lanes: number[]
  handedOver: number[]
}

/** The capture does not say who wakes a thread. The guess is its process's lead, at the point that it had reached. */
function wakeUps({ table, lanes }: Trace, thread: Thread): ReplayStep[] {
  const leader = lanes.leads.get(thread.process)

  if (!leader || leader === thread || thread.lane !== thread.track || thread.hasHelpers) return []
  const steps: ReplayStep[] = []
  let asleepSince = 0
  for (let row = table.trackOffsets[thread.track]; row < table.trackOffsets[thread.track + 1]; row++) {
    if (table.flags[row] & SpanFlag.Frame) continue
    const time = table.start[row]
    if (time - asleepSince >= THREAD.sleep) steps.push({ type: 'wake', time, thread, asleepSince, leader })
    asleepSince = Math.max(asleepSince, endOf(table, row))
  }
  return steps
}

/** `marks` are recorded times on the lead lane. Nothing after `until` is replayed. */
export function scheduleOf(trace: Trace, marks: number[], producers: Producer[], until: number): ReplayOrder {
  const { table, tree, lanes, queues } = trace
  const { lead } = lanes
  const steps: ReplayStep[] = [
    ...(lead ? marks.map((time): ReplayStep => ({ type: 'mark', time, thread: lead })) : []),
    ...[...lanes.threads.values()].flatMap((thread) => wakeUps(trace, thread)),
    ...producers.flatMap(({ takes, thread }, producer) =>
      takes.map((take): ReplayStep => ({ type: 'take', time: table.start[take.row], thread, producer, take })),
    ),
    ...trace.blockingRows.map((row, index): ReplayStep => {
      return { type: 'block', time: table.start[row], thread: tree.nodes[tree.lapOf[row]].thread, index }
    }),
  ]
  const isDue = ({ time, type }: ReplayStep): boolean => time < until || type === 'mark'
  const deviceRows = queues.inIssueOrder()
  const count = firstWhere(0, deviceRows.length, (at) => queues.issued[deviceRows[at]] >= until)
  deviceRows.length = count
  return {
    steps: steps.filter(isDue).sort((a, b) => a.time - b.time),
    deviceRows,
    lanes: deviceRows.map((row) => issuingLane(trace, row)),
    handedOver: deviceRows.map((row) => handOverOf(trace, row)),
  }
}

/** The lane that queued a device span: without a launch, the lead is taken to have. */
export function issuingLane({ tree, queues, lanes }: Trace, row: SpanIndex): number {
  const launch = queues.partner[row]
  return launch === NONE ? (lanes.lead?.track ?? NONE) : tree.nodes[tree.lapOf[launch]].thread.lane
}

/** The recorded time at which the host had handed a device span over. */
export function handOverOf({ table, queues, isBlocking }: Trace, row: SpanIndex): number {
  const launch = queues.partner[row]
  if (launch === NONE) return queues.issued[row]
  return isBlocking[launch]
    ? table.start[launch]
    : Math.max(table.start[launch], Math.min(endOf(table, launch), table.start[row]))
}
