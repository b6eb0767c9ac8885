import { entryOf, sumOf } from '@/lib/core/collections'
import type { TrackIndex } from '@/lib/profile/span-table'
import type { Thread } from '../graph/lanes'
import type { Producer } from '../producers'
import { countWarmup, startAfter, type Loop } from '../rounds'
import { endOf } from '../rows'
import { PRODUCER } from '../thresholds'
import type { Trace } from '../trace'
import type { Changes } from './changes'
import { essentialThreads, finishOf, type Finish } from './finish'
import type { Overhead } from './overhead'
import { HostPace, WorkClock, type Unevenness } from './pace'
import { Replay, type Feed } from './replay'
import { scheduleOf, type ReplayOrder } from './schedule'
import { settledWaits, type Rate } from './supply'

/** One answer to all that a capture leaves open. */
export interface World {
  /** Multiplies the profiler's estimated cost. */
  overhead: number
  /** Multiplies it again on the lead lane, where a recording timed the parts of a round. */
  uneven?: Unevenness
  /** Multiply the host's time that is left, and the device's. */
  host: number
  device: number
  /** By producer. */
  rates: (Rate | undefined)[]
  /** Whether links that were only guessed hold. */
  trustGuesses: boolean
}

/** A replay and how long it took, in nanoseconds from the first round that counts. */
export interface Run {
  replay: Replay
  finish: Finish
  length: number
  /** When each round starts and the last one ends, once the device has caught up. */
  marks: number[]
  /** Whether the host had to wait for a producer. */
  isStarved: boolean
}

export interface Extent {
  skipRounds?: number
  /** Replay only as many rounds as have about this many spans. */
  maxSpans?: number
}

/** The part of a trace that is replayed, laid out once for any world and any changes. */
export class Course {
  /** The recorded stretch that counts. */
  readonly from: number
  readonly to: number
  readonly rounds: number
  /** How many of them, at the start, are slower than the rest. */
  readonly warmup: number
  readonly schedule: ReplayOrder
  private readonly isCutShort: boolean
  private readonly skips: boolean
  private readonly clocks = new WeakMap<World, Map<TrackIndex, WorkClock>>()
  private readonly essential = new Map<boolean, Thread[]>()

  constructor(
    readonly trace: Trace,
    loop: Loop | undefined,
    private readonly overhead: Overhead,
    readonly producers: Producer[],
    { skipRounds = 0, maxSpans = Infinity }: Extent,
  ) {
    this.from = startAfter(loop, skipRounds)
    this.skips = skipRounds > 0
    const { starts = [], ends = [], lengths = [] } = loop ?? {}
    const warmup = Math.min(countWarmup(lengths), lengths.length >> 1)
    const affordable = Math.ceil(starts.length * Math.min(1, maxSpans / trace.table.length))
    const last = Math.min(starts.length, Math.max(affordable, Math.max(skipRounds, warmup) + PRODUCER.minRounds))
    this.isCutShort = last < starts.length
    this.to = this.isCutShort ? starts[last] : trace.end
    this.rounds = last - skipRounds
    this.warmup = Math.max(0, warmup - skipRounds)
    const marks = loop ? [...starts.slice(skipRounds, last), starts[last] ?? ends[last - 1]] : []
    this.schedule = scheduleOf(trace, marks, producers, this.isCutShort ? this.to : Infinity)
  }

  /** The mean round after the warm-up, as a clock around the loop would read it; undefined without rounds. */
  roundOf({ marks, replay }: Run): number | undefined {
    if (this.rounds === 0) return undefined
    const lengthOf = (times: number[]): number => times[this.rounds] - times[this.warmup]
    return Math.max(lengthOf(marks), lengthOf(replay.marks)) / (this.rounds - this.warmup)
  }

  /** First as if no producer held the host up; then, if one would, with the waits that its rate leads to. */
  run(world: World, changes: Changes): Run {
    const paces = new Map<TrackIndex, HostPace>()
    const paceOf = (lane: TrackIndex): HostPace => entryOf(paces, lane, () => this.paceOf(world, changes, lane))
    const rates = this.producers.map((producer, index) =>
      this.changedRate(producer, world.rates[index], changes, paceOf),
    )
    const feeds = rates.map((rate): Feed | undefined => rate && [])
    const replayWith = (fed: (Feed | undefined)[]): Run =>
      this.measure(new Replay(this.trace, this.schedule, { ...world, changes, paceOf, feeds: fed }), world)
    const free = replayWith(feeds)
    const slowed = rates.map((rate, index) => rate && this.feedOf(free.replay, index, rate))
    if (!slowed.some((feed) => feed?.length)) return free

    // What the device has left to do after the last round would be hidden by the wait for one more batch.
    const fed = replayWith(slowed)
    const { marks: hostMarks } = fed.replay
    const tail = (fed.marks.at(-1) ?? 0) - (hostMarks.at(-1) ?? 0)
    const marks = hostMarks.map((time, index) => Math.max(time, free.marks[index]))
    return { ...fed, length: Math.max(free.length, fed.length - tail), marks, isStarved: true }
  }

  paceOf(world: World, changes: Changes, lane: TrackIndex): HostPace {
    const clocks = this.clocks.get(world) ?? new Map<TrackIndex, WorkClock>()
    this.clocks.set(world, clocks)
    const uneven = lane === this.trace.lanes.lead?.track ? world.uneven : undefined
    const create = (): WorkClock => new WorkClock(this.overhead.of(lane), world.overhead, world.host, this.to, uneven)
    return new HostPace(entryOf(clocks, lane, create), changes.on(lane))
  }

  private measure(replay: Replay, { trustGuesses }: World): Run {
    const { lead } = this.trace.lanes
    const threads = entryOf(this.essential, trustGuesses, () => essentialThreads(this.trace, trustGuesses))
    const finish: Finish =
      this.isCutShort && lead
        ? { time: replay.drainedMarks[this.rounds], lane: lead.track, recorded: this.to }
        : finishOf(replay, threads)
    const length = finish.time - (this.skips ? replay.marks[0] : 0)
    return { replay, finish, length, marks: replay.drainedMarks, isStarved: false }
  }

  /** A factor over a producer's waits is one over the making of its batches. */
  changedRate(
    { kind, takes, thread }: Producer,
    rate: Rate | undefined,
    changes: Changes,
    paceOf: (lane: TrackIndex) => HostPace,
  ): Rate | undefined {
    const { table } = this.trace
    const { workers = 0, from = rate?.workers ?? 1 } = changes.loader ?? {}
    const withWorkers = (batch: number): Rate => ({
      interval: batch / workers,
      workers,
      depth: workers * PRODUCER.prefetch,
    })
    const replayed = takes.filter(({ row }) => table.start[row] < this.to)
    if (kind === 'inline' && workers > 0 && replayed.length > 1) {
      const pace = paceOf(thread.lane)
      return withWorkers(
        sumOf(replayed, ({ row }) => pace.between(table.start[row], endOf(table, row))) / replayed.length,
      )
    }
    if (!rate) return undefined
    const factors = replayed.map(({ row }) =>
      changes.unblocked.has(row) ? 0 : changes.on(thread.lane).factorAt(table.start[row]),
    )
    const interval = (rate.interval * sumOf(factors, (factor) => factor)) / Math.max(1, factors.length)
    return kind === 'workers' && workers > 0 ? withWorkers(interval * from) : { ...rate, interval }
  }

  /** When each batch is there; none if the host never has to wait. */
  private feedOf({ asked: all, marks }: Replay, index: number, rate: Rate): Feed {
    const asked = all[index]
    const last = asked.length - 1
    if (rate.interval === 0 || last < 1) return []
    const gaps = asked.slice(1).map((time, at) => time - asked[at])
    // The way round from the last take to the first is known where the takes are the rounds'.
    const isOfRounds = asked.length % (this.rounds || NaN) === 0 && !this.skips
    const closing = marks[this.rounds] - marks[0] - (asked[last] - asked[0])
    gaps.push(isOfRounds && closing > 0 ? closing : (asked[last] - asked[0]) / last)
    let waited = 0
    const feed = settledWaits(gaps, rate).map((wait, at) => asked[at] + (waited += wait))
    return waited > 0 ? feed : []
  }
}
