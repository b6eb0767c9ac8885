// The replay of lib/explain, with the end of each collective left open: every time is a formula, and no number.
import { entryOf } from '@/lib/core/collections'
import type { Changes } from '@/lib/explain/replay/changes'
import type { World } from '@/lib/explain/replay/course'
import type { HostPace } from '@/lib/explain/replay/pace'
import { delayOf } from '@/lib/explain/replay/replay'
import { handOverOf, issuingLane, type ReplayStep } from '@/lib/explain/replay/schedule'
import type { Rate } from '@/lib/explain/replay/supply'
import { endOf } from '@/lib/explain/rows'
import { DELAY, PRODUCER } from '@/lib/explain/thresholds'
import type { Trace } from '@/lib/explain/trace'
import { SpanRole } from '@/lib/profile/span-roles'
import { hasRole, isDeviceKind, NONE, type SpanIndex, type TrackIndex } from '@/lib/profile/span-table'
import type { RankGraph } from '../digest'
import { PAUSE } from '../thresholds'
import { GraphBuilder, later, plus, raise, type Formula } from './formulas'
import type { Wait } from './pauses'
import type { RankProgram } from './rank-program'

/** A host lane's time at the recorded time of its last wait, and at the start of that wait. */
interface Clock {
  pace: HostPace
  recorded: number
  time: Formula
  /** Its pace's reading there. */
  paced: number
  before: { recorded: number; time: Formula }
}

type Step = { time: number; run: () => void }

class Distiller {
  private readonly graph = new GraphBuilder()
  private readonly trace: Trace
  private readonly clocks = new Map<TrackIndex, Clock>()
  /** When each device span ends, and each of a backend's threads is free. */
  private readonly ends: (Formula | undefined)[]
  private readonly free = new Map<TrackIndex, { recorded: number; time: Formula }>()
  private readonly lastOnStream = new Map<TrackIndex, SpanIndex>()
  private readonly arrivals: number[] = []
  private readonly callEnds: number[]
  private readonly marks: number[] = []
  private readonly callOfRow: Map<SpanIndex, number>

  constructor(
    private readonly program: RankProgram,
    private readonly world: World,
    private readonly changes: Changes,
  ) {
    this.trace = program.trace
    this.ends = new Array<Formula | undefined>(this.trace.queues.issued.length)
    this.callEnds = program.calls.map(() => this.graph.node([]))
    this.callOfRow = new Map(program.calls.map(({ row }, index) => [row, index]))
  }

  distil(): RankGraph {
    const { program, graph, arrivals, marks } = this
    const { deviceRows, calls, waits, edges, lead } = program
    const { table, queues } = this.trace
    // The sort is stable, so at one time a call is asked for before it is waited for, and both before a round ends.
    const steps: Step[] = [
      ...calls.flatMap(({ row, issued }, call) =>
        isDeviceKind(table.kind[row]) ? [] : { time: issued, run: () => this.ask(call) },
      ),
      ...waits.map((wait) => ({ time: wait.from, run: () => this.await(wait) })),
      ...edges.map((time) => ({ time, run: () => void marks.push(this.drainedAt(time)) })),
      ...program.steps.flatMap((step) => this.stepOf(step)),
      ...this.takes(),
    ]
    let next = 0
    for (const { time, run } of steps.sort((a, b) => a.time - b.time)) {
      while (next < deviceRows.length && queues.issued[deviceRows[next]] < time) this.runOnDevice(deviceRows[next++])
      run()
    }
    while (next < deviceRows.length) this.runOnDevice(deviceRows[next++])
    const finish = this.drainedAt(lead.end)
    return { ...graph.edges, arrivals, ends: this.callEnds, marks, finish }
  }

  private clockOf(lane: TrackIndex): Clock {
    return entryOf(this.clocks, lane, () => {
      const { world, changes, program } = this
      const start = { recorded: 0, time: [0, 0] }
      const pace = program.unprofiled.course.paceOf(world, changes, lane)
      return { pace, ...start, paced: pace.upTo(0), before: start }
    })
  }

  private timeAt(lane: TrackIndex, time: number, delay = 0): Formula {
    const clock = this.clockOf(lane)
    if (time >= clock.recorded) return plus(clock.time, delay + (clock.pace.upTo(time) - clock.paced))
    return plus(
      clock.before.time,
      delay - clock.pace.between(Math.min(time, clock.before.recorded), clock.before.recorded),
    )
  }

  private resume(lane: TrackIndex, from: number, to: number, time: Formula): void {
    const clock = this.clockOf(lane)
    if (to < clock.recorded) return void (clock.time = this.graph.shortened(later(clock.time, time), 2))
    clock.before = { recorded: from, time: this.timeAt(lane, from) }
    clock.recorded = to
    clock.paced = clock.pace.upTo(to)
    clock.time = this.graph.shortened(time, 2)
  }

  /** When the main thread is at a recorded time, and the device has done all that came before. */
  private drainedAt(recorded: number): number {
    const time = this.timeAt(this.program.lead.track, recorded)
    for (const row of this.lastOnStream.values()) this.follow(time, row, 0)
    return this.graph.node(time)
  }

  private stepOf(step: ReplayStep): Step[] {
    // A blocking call's own work is queued as the call starts, and so comes before it.
    if (step.type === 'block') return [{ time: step.time + 0.5, run: () => this.block(step.thread.lane, step.index) }]
    if (step.type !== 'wake' || step.thread.launches === 0) return []
    const { thread, leader, asleepSince, time } = step
    const woken = (): Formula => later(this.timeAt(thread.lane, asleepSince), this.timeAt(leader.lane, time))
    return [{ time, run: () => this.resume(thread.lane, asleepSince, time, woken()) }]
  }

  private takes(): Step[] {
    const { program, changes, world } = this
    const { course } = program.unprofiled
    return course.producers.flatMap((producer, index) => {
      if (producer.thread.process !== program.lead.process) return []
      const rate = course.changedRate(producer, world.rates[index], changes, (lane) => this.clockOf(lane).pace)
      const queue: { ready?: Formula; taken: Formula[] } = { taken: [] }
      const { lane } = producer.thread
      return producer.takes.map(({ row, blocked }) => {
        const time = this.trace.table.start[row]
        const run = (): void => {
          if (rate) this.take(lane, row, blocked, rate, queue)
          else if (changes.unblocked.has(row)) this.resume(lane, time, time + blocked, this.timeAt(lane, time))
        }
        return { time, run }
      })
    })
  }

  /** A loader delivers at its own rate into a bounded queue, which begins empty, as it is where the loader is the limit. */
  private take(
    lane: TrackIndex,
    row: SpanIndex,
    blocked: number,
    rate: Rate,
    queue: { ready?: Formula; taken: Formula[] },
  ): void {
    const { table } = this.trace
    const start = table.start[row]
    const now = this.timeAt(lane, start)
    const room = queue.taken.length >= rate.depth ? queue.taken[queue.taken.length - rate.depth] : undefined
    const made = queue.ready ? plus(queue.ready, rate.interval) : now
    queue.ready = this.graph.shortened(room ? later(made, plus(room, rate.interval * rate.workers)) : made, 1)
    const got = this.graph.shortened(later(now, queue.ready), 1)
    queue.taken.push(got)
    const wasInline = !hasRole(table, row, SpanRole.Fed | SpanRole.Blocked)
    this.resume(
      lane,
      start,
      wasInline ? Math.max(start, endOf(table, row) - PRODUCER.receive.usual) : start + blocked,
      got,
    )
  }

  /** A call on the host starts once it is asked for and its thread is free. */
  private ask(index: number): void {
    const { track, issued, start, end, awaited } = this.program.calls[index]
    const before = awaited === undefined ? this.free.get(track) : undefined
    const wasQueued = before !== undefined && before.recorded > issued
    let time = plus(this.timeAt(this.program.lead.track, issued), wasQueued ? PAUSE.cost : start - issued)
    if (before) time = later(time, plus(before.time, wasQueued ? start - before.recorded : 0))
    this.arrivals[index] = this.graph.node(time)
    this.free.set(track, { recorded: end, time: [this.callEnds[index], 0] })
  }

  private await({ call, from, until, to }: Wait): void {
    const lane = this.program.lead.track
    if (this.changes.unblocked.has(this.program.calls[call].row))
      return this.resume(lane, from, until, this.timeAt(lane, from))
    // What follows the call's end in the pause is the thread's own work, so the clock runs on from there.
    const own = plus(this.timeAt(lane, from), Math.min(PAUSE.cost, until - from))
    this.resume(lane, from, Math.min(until, to), later(own, [this.callEnds[call], 0]))
  }

  private sourcesOf(row: SpanIndex): SpanIndex[] {
    const { links } = this.trace
    const sources: SpanIndex[] = []
    for (let link = links.first(row); link !== NONE; link = links.next(link)) {
      if (this.ends[links.source[link]]) sources.push(links.source[link])
    }
    return sources
  }

  /** A negative delay is an overlap with the span, and shrinks with it. */
  private follow(formula: Formula, source: SpanIndex, delay: number): void {
    raise(formula, this.ends[source] ?? [], delay < 0 ? delay * Math.min(1, this.changes.deviceFactor(source)) : delay)
  }

  private runOnDevice(row: SpanIndex): void {
    const { trace, changes, program } = this
    const { table, queues } = trace
    const sources = this.sourcesOf(row)
    if (queues.previous(row) !== NONE) sources.push(row - 1)
    const handedOver = handOverOf(trace, row)
    let lastReady = handedOver
    for (const source of sources) lastReady = Math.max(lastReady, endOf(table, source))
    const call = this.callOfRow.get(row)
    const length = call === undefined ? changes.deviceTime(row) : 0
    const lane = queues.partner[row] === NONE ? program.lead.track : issuingLane(trace, row)
    const reached = this.timeAt(lane, handedOver, delayOf(changes, table, row, handedOver, lastReady, DELAY.launch))
    for (const source of sources)
      this.follow(reached, source, delayOf(changes, table, row, endOf(table, source), lastReady, DELAY.queue))
    for (let at = 1; at < reached.length; at += 2) reached[at] += length
    if (call !== undefined) this.arrivals[call] = this.graph.node(reached)
    this.ends[row] = call === undefined ? this.graph.shortened(reached, 5) : [this.callEnds[call], 0]
    this.lastOnStream.set(table.track[row], row)
  }

  private block(lane: TrackIndex, index: number): void {
    const { table, blockingRows, blockingEnds } = this.trace
    const call = blockingRows[index]
    const [start, end] = [table.start[call], blockingEnds[index]]
    const now = this.timeAt(lane, start)
    if (this.changes.unblocked.has(call))
      return this.resume(lane, start, end, plus(now, Math.min(end - start, DELAY.launch)))
    const { pace } = this.clockOf(lane)
    const sources = this.sourcesOf(call)
    const lastReady = Math.max(start, ...sources.map((source) => endOf(table, source)))
    const released = lastReady > start ? Math.max(start, Math.min(lastReady, end - DELAY.launch)) : start
    const returns = plus(now, pace.between(released, end))
    for (const source of sources) {
      const ready = endOf(table, source)
      const delay = ready === lastReady ? end - ready : Math.min(end - ready, DELAY.return)
      this.follow(returns, source, delay > 0 ? pace.between(end - delay, end) : delay)
    }
    this.resume(lane, start, end, returns)
  }
}

export function distil(program: RankProgram, changes: Changes, world: World = program.unprofiled.world): RankGraph {
  return new Distiller(program, world, changes).distil()
}
