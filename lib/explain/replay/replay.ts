import { SpanRole } from '@/lib/profile/span-roles'
import { hasRole, NONE, SpanFlag, type SpanIndex, type SpanTable, type TrackIndex } from '@/lib/profile/span-table'
import { Certainty } from '../graph/links'
import type { Take } from '../producers'
import { endOf } from '../rows'
import { DELAY, PRODUCER, QUEUE } from '../thresholds'
import type { Trace } from '../trace'
import type { Changes } from './changes'
import { LaneClock } from './lane-clock'
import type { HostPace } from './pace'
import type { ReplayOrder, ReplayStep } from './schedule'

/** Where two causes fit to the nanosecond, the one that held an event up in the recording still does. */
const TIE = 0.5

/** When each of a producer's batches is there. Empty if all are there before they are asked for. */
export type Feed = number[]

interface Conditions {
  changes: Changes
  paceOf: (lane: TrackIndex) => HostPace
  /** Multiply the lengths of device spans: a pageable copy goes as fast as the host can stage it. */
  host: number
  device: number
  /** Whether links that were only guessed hold. */
  trustGuesses: boolean
  /** By producer; without one, its waits are host time like any other. */
  feeds: (Feed | undefined)[]
}

/** How long after something that was ready at a recorded time a device span begins. */
export function delayOf(
  changes: Changes,
  table: SpanTable,
  row: SpanIndex,
  ready: number,
  lastReady: number,
  usual: number,
): number {
  const slack = table.start[row] - ready
  const delay = ready === lastReady ? slack : Math.min(slack, usual)
  // Deleted work is not dispatched either.
  return delay > 0 && delay < QUEUE.backToBack && changes.deviceFactor(row) === 0 ? 0 : delay
}

/** Runs a trace's dependency graph again, with some durations changed. Times are nanoseconds. */
export class Replay {
  /** When each device span ends. */
  readonly ends: Float64Array
  /** The device span that held each one up, or NONE where its launch did. */
  readonly heldBy: Int32Array
  /** When the lead lane reaches each mark of the schedule, and when the devices have done all that came before it. */
  readonly marks: number[] = []
  readonly drainedMarks: number[] = []
  /** By producer, when the host asked for each batch; and by row, how long it then had to wait. */
  readonly asked: number[][]
  readonly waits = new Map<SpanIndex, number>()
  readonly changes: Changes
  readonly paceOf: Conditions['paceOf']
  private readonly isReplayed: Uint8Array
  private readonly clocks: LaneClock[] = []
  private deviceEnd = 0
  /** Copied, since worlds come in many shapes, and V8 would compile the hot loop again for each. */
  private readonly host: number
  private readonly device: number
  private readonly trustGuesses: boolean
  private readonly feeds: Conditions['feeds']

  constructor(
    readonly trace: Trace,
    schedule: ReplayOrder,
    conditions: Conditions,
  ) {
    const { issued } = trace.queues
    this.changes = conditions.changes
    this.paceOf = conditions.paceOf
    this.host = conditions.host
    this.device = conditions.device
    this.trustGuesses = conditions.trustGuesses
    this.feeds = conditions.feeds
    this.asked = conditions.feeds.map(() => [])
    this.ends = new Float64Array(issued.length)
    this.heldBy = new Int32Array(issued.length)
    this.isReplayed = new Uint8Array(issued.length)
    let next = 0
    for (const step of schedule.steps) {
      // A blocking call's own work is queued as the call starts, and so comes before it.
      const due = step.type === 'block' ? step.time + TIE : step.time - TIE
      next = this.runUntil(schedule, next, due)
      this.take(step)
    }
    this.runUntil(schedule, next, Infinity)
  }

  clockOf(lane: TrackIndex): LaneClock {
    // A trace without threads has the one lane NONE.
    return (this.clocks[lane - NONE] ??= new LaneClock(this.paceOf(lane)))
  }

  lengthOf(row: SpanIndex): number {
    const { host, device } = this
    return this.changes.deviceTime(row) * (this.trace.table.flags[row] & SpanFlag.Pageable ? host : device)
  }

  isFed(producer: number): boolean {
    return this.feeds[producer] !== undefined
  }

  /** Runs the device spans from position `from` that were issued before `due`, and gives the position after them. */
  private runUntil({ deviceRows: rows, lanes, handedOver }: ReplayOrder, from: number, due: number): number {
    const { issued } = this.trace.queues
    let next = from
    for (; next < rows.length && issued[rows[next]] < due; next++)
      this.runOnDevice(rows[next], lanes[next], handedOver[next])
    return next
  }

  private take(step: ReplayStep): void {
    const clock = this.clockOf(step.thread.lane)
    if (step.type === 'mark') {
      this.marks.push(clock.timeAt(step.time))
      this.drainedMarks.push(Math.max(clock.timeAt(step.time), this.deviceEnd))
    } else if (step.type === 'block') this.block(clock, step.index)
    else if (step.type === 'take') this.receive(clock, step.producer, step.take)
    else if (this.trustGuesses) {
      const free = clock.timeAt(step.asleepSince)
      const woken = this.clockOf(step.leader.lane).timeAt(step.time)
      if (woken > free) clock.noteHold(step.asleepSince, step.time)
      clock.resume(step.asleepSince, step.time, Math.max(free, woken))
    }
  }

  private receive(clock: LaneClock, producer: number, { row, blocked }: Take): void {
    const { table } = this.trace
    const feed = this.feeds[producer]
    const start = table.start[row]
    const now = clock.timeAt(start)
    if (!feed) {
      if (this.changes.unblocked.has(row)) clock.resume(start, start + blocked, now)
      return
    }
    const got = Math.max(now, feed[this.asked[producer].push(now) - 1] ?? now)
    // A loader that had no workers made its batch here, and now only receives it.
    const wasInline = !hasRole(table, row, SpanRole.Fed | SpanRole.Blocked)
    const end = wasInline ? Math.max(start, endOf(table, row) - PRODUCER.receive.usual) : start + blocked
    if (got > now) this.waits.set(row, got - now)
    clock.noteHold(start, end, row)
    clock.resume(start, end, got)
  }

  private holds(link: number): boolean {
    const { links } = this.trace
    const isTrusted = this.trustGuesses || links.certainty[link] !== Certainty.Guessed
    return isTrusted && this.isReplayed[links.source[link]] === 1
  }

  /** When the last of the device spans that a row waits for ended in the recording. */
  private lastSourceEnd(row: SpanIndex): number {
    const { table, links } = this.trace
    let last = -Infinity
    for (let link = links.first(row); link !== NONE; link = links.next(link)) {
      if (this.holds(link)) last = Math.max(last, endOf(table, links.source[link]))
    }
    return last
  }

  private runOnDevice(row: SpanIndex, lane: TrackIndex, handedOver: number): void {
    const { table, queues, links } = this.trace
    const previous = queues.previous(row)
    const streamFree = previous === NONE ? -Infinity : endOf(table, previous)
    const lastReady = Math.max(handedOver, this.lastSourceEnd(row), streamFree)

    const launched = this.clockOf(lane).timeAt(handedOver)
    // Until all that it waits for has been seen, `ends` holds when the span begins.
    this.ends[row] = launched + delayOf(this.changes, this.trace.table, row, handedOver, lastReady, DELAY.launch)
    this.heldBy[row] = NONE
    if (previous !== NONE) this.follow(row, previous, lastReady)
    for (let link = links.first(row); link !== NONE; link = links.next(link)) {
      if (this.holds(link)) this.follow(row, links.source[link], lastReady)
    }
    this.ends[row] += this.lengthOf(row)
    this.isReplayed[row] = 1
    this.deviceEnd = Math.max(this.deviceEnd, this.ends[row])
  }

  private follow(row: SpanIndex, source: SpanIndex, lastReady: number): void {
    const ready = endOf(this.trace.table, source)
    const begins = this.after(source, delayOf(this.changes, this.trace.table, row, ready, lastReady, DELAY.queue))
    if (begins > this.ends[row] + (ready === lastReady ? -TIE : TIE)) this.heldBy[row] = source
    this.ends[row] = Math.max(this.ends[row], begins)
  }

  /** A negative delay is an overlap with the span, and shrinks with it. */
  private after(source: SpanIndex, delay: number): number {
    return this.ends[source] + (delay < 0 ? delay * Math.min(1, this.changes.deviceFactor(source)) : delay)
  }

  private block(clock: LaneClock, index: number): void {
    const { table, links, blockingRows, blockingEnds } = this.trace
    const call = blockingRows[index]
    const start = table.start[call]
    const end = blockingEnds[index]
    if (this.changes.unblocked.has(call)) {
      clock.resume(start, end, clock.timeAt(start) + Math.min(end - start, DELAY.launch))
      return
    }
    const lastReady = Math.max(start, this.lastSourceEnd(call))
    // All of the call after the work that it waited for is its own cost, which it pays even when nothing is queued.
    const released = lastReady > start ? Math.max(start, Math.min(lastReady, end - DELAY.launch)) : start
    let returns = clock.timeAt(start) + clock.pace.between(released, end)
    let heldBy = NONE
    let heldUntil = end
    for (let link = links.first(call); link !== NONE; link = links.next(link)) {
      if (!this.holds(link)) continue
      const source = links.source[link]
      const ready = endOf(table, source)
      const delay = ready === lastReady ? end - ready : Math.min(end - ready, DELAY.return)
      const time = this.after(source, delay > 0 ? clock.pace.between(end - delay, end) : delay)
      if (time < returns + (ready === lastReady ? -TIE : TIE)) continue
      returns = Math.max(returns, time)
      heldBy = source
      heldUntil = Math.min(end, end - delay)
    }
    clock.noteHold(start, heldBy === NONE ? released : heldUntil, heldBy === NONE ? call : heldBy)
    clock.resume(start, end, returns)
  }
}
