import { sumOf } from '@/lib/core/collections'
import { withheldBy } from '@/lib/profile/health'
import type { Profile } from '@/lib/profile/profile'
import { producersOf } from '../producers'
import { findLoop, noRounds, type Loop } from '../rounds'
import { MS } from '../rows'
import { DOUBT } from '../thresholds'
import { traceOf, type Trace } from '../trace'
import { calibrate } from './calibrate'
import { Changes } from './changes'
import { Course, type Extent, type Run, type World } from './course'
import { Overhead, probeCosts } from './overhead'
import { supplyOf, type Rate, type Supply } from './supply'

export type SpanProfile = Extract<Profile, { type: 'spans' }>

export interface ReplayOptions extends Extent {
  /** How long a round takes without the profiler, in place of the run's own figure. */
  roundMs?: number
}

type Unknown = 'overhead' | 'host' | 'device' | 'rates'
const UNKNOWNS: Unknown[] = ['overhead', 'host', 'device', 'rates']

const FIT = { steps: 8, tolerance: 1e-3, furthest: 200 }

const overheads = new WeakMap<Trace, { loop: Loop | undefined; overhead: Overhead }>()

function overheadOf(trace: Trace, { format }: Profile): { loop: Loop | undefined; overhead: Overhead } {
  const known = overheads.get(trace)
  if (known) return known
  const loop = findLoop(trace)
  const found = { loop, overhead: new Overhead(trace, probeCosts(trace, format), loop) }
  overheads.set(trace, found)
  return found
}

/** Whether the program differs at all from its capture, as far as is known. */
export function hasProfilerCost(profile: SpanProfile, { roundMs }: ReplayOptions): boolean {
  const isTold = Boolean(roundMs ?? profile.roundMs ?? profile.recording)
  return isTold || !overheadOf(traceOf(profile.spans), profile).overhead.isNone
}

/** A world in which each unknown is off by so many of its standard deviations, towards a slower program. */
export function shifted(world: World, supplies: Supply[], by: Partial<Record<Unknown, number>>): World {
  const { overhead = 0, host = 0, device = 0, rates = 0 } = by
  const slower = (rate: Rate | undefined, { usual, slowest }: Supply): Rate | undefined => {
    const error = usual?.interval && slowest ? (slowest.interval / usual.interval - 1) / 2 : 0
    return rate && { ...rate, interval: rate.interval * Math.exp(rates * error) }
  }
  return {
    ...world,
    overhead: Math.max(0, world.overhead - overhead * DOUBT.overhead),
    host: world.host * Math.exp(host * DOUBT.host),
    device: world.device * Math.exp(device * DOUBT.device),
    rates: world.rates.map((rate, index) => slower(rate, supplies[index])),
  }
}

/** The program of a capture, as it runs without the profiler. Times are nanoseconds. */
export class Unprofiled {
  readonly trace: Trace
  readonly loop: Loop | undefined
  readonly overhead: Overhead
  readonly course: Course
  readonly supplies: Supply[]
  readonly unchanged: Changes
  /** The real round, if anyone has said what it is. */
  readonly told: number | undefined
  /** The likeliest world. */
  readonly world: World
  /** Multiplies every replayed time, for the little of the real round that no world accounts for. */
  readonly stretch: number = 1
  /** How many standard deviations the real round is from what the capture alone suggests. */
  surprise = 0
  private unchangedRun?: Run

  constructor(
    readonly profile: SpanProfile,
    { roundMs, ...extent }: ReplayOptions = {},
  ) {
    const trace = (this.trace = traceOf(profile.spans))
    ;({ loop: this.loop, overhead: this.overhead } = overheadOf(trace, profile))
    if (roundMs && !this.loop) throw noRounds()
    this.supplies = producersOf(trace).map((producer) => supplyOf(producer, profile.recording))
    const producers = this.supplies.map(({ producer }) => producer)
    this.course = new Course(trace, this.loop, this.overhead, producers, extent)
    this.unchanged = new Changes(trace, [])
    this.told = (this.loop && (roundMs ?? profile.roundMs ?? profile.recording?.roundMs ?? 0) * MS) || undefined

    const rates = this.supplies.map(({ usual }) => usual)
    const read = { overhead: 1, host: 1, device: 1, rates, trustGuesses: true }
    const timers = profile.recording?.timers ?? []
    const estimated = calibrate(this.course, read, this.unchanged, timers)
    this.world = this.told ? this.fit(estimated, this.told) : estimated
    if (this.told) this.stretch = this.told / (this.course.roundOf(this.baseline) || this.told)
  }

  /** The replay of the likeliest world, which a rank of a job never needs. */
  get baseline(): Run {
    return (this.unchangedRun ??= this.course.run(this.world, this.unchanged))
  }

  get length(): number {
    return this.baseline.length * this.stretch
  }

  get round(): number | undefined {
    return this.told ?? this.course.roundOf(this.baseline)
  }

  /** A producer is no slower than the loop that it feeds: the rate at which it would just be the limit. */
  slowestRate({ producer, slowest }: Supply): Rate | undefined {
    const { loop, told } = this
    if (!slowest || !loop || !told) return slowest
    const takesPerRound = Math.round(producer.takes.length / loop.starts.length) || NaN
    return { ...slowest, interval: Math.min(slowest.interval, told / takesPerRound || Infinity) }
  }

  /** The nearest world with the real round: each unknown gives way as far as it is in doubt and bears on the round. */
  private fit(estimated: World, told: number): World {
    const { course, supplies } = this
    const missOf = (world: World): number => (course.roundOf(course.run(world, this.unchanged)) ?? told) - told
    const miss = missOf(estimated)
    const sign = -Math.sign(miss)
    const pulls = UNKNOWNS.map((unknown) =>
      unknown === 'rates' && !estimated.rates.some((rate) => rate?.interval)
        ? 0
        : Math.abs(missOf(shifted(estimated, supplies, { [unknown]: 2 * sign })) - miss) / 2,
    )
    const deviation = Math.sqrt(sumOf(pulls, (pull) => pull ** 2))
    if (deviation === 0 || miss === 0) return estimated
    this.surprise = Math.abs(miss) / deviation

    // A round far longer than the program's own work is the limit of a loader that the profiler hid.
    if (miss < 0 && this.surprise > DOUBT.surprising && supplies.some(({ basis }) => basis === 'hidden')) {
      const rates = supplies.map((supply) => (supply.basis === 'hidden' ? this.slowestRate(supply) : supply.usual))
      if (Math.abs(missOf({ ...estimated, rates })) < deviation) {
        this.surprise = 0
        return { ...estimated, rates }
      }
    }

    // A much shorter round needs everything to move: once one limit has given way, another takes its place.
    const along = (distance: number): World => {
      const beyond = sign > 0 ? 0 : Math.max(0, distance - 2 * DOUBT.surprising)
      const moves = UNKNOWNS.map(
        (unknown, at) => [unknown, sign * ((distance * pulls[at]) / deviation + beyond)] as const,
      )
      return shifted(estimated, supplies, Object.fromEntries(moves))
    }
    let short = { distance: 0, miss }
    let long: typeof short | undefined
    let distance = Math.min(this.surprise, FIT.furthest)
    for (let step = 1; step < FIT.steps; step++) {
      const tried = { distance, miss: missOf(along(distance)) }
      if (Math.abs(tried.miss) < told * FIT.tolerance) break
      if (tried.miss * miss > 0) short = tried
      else long = tried
      distance = long
        ? short.distance + ((long.distance - short.distance) * short.miss) / (short.miss - long.miss)
        : Math.min(2 * distance, FIT.furthest)
    }
    return along(distance)
  }
}

const latest = new WeakMap<Trace, { key: string; program: Unprofiled }>()

/** Findings, fixes and prices that ask the same of one trace share its replay. */
export function unprofiledOf(profile: SpanProfile, options: ReplayOptions = {}): Unprofiled {
  const { spans, format, machine, health, recording, roundMs } = profile
  const { skipRounds = 0, maxSpans = Infinity } = options
  const asked = [skipRounds, Math.min(maxSpans, spans.length), options.roundMs]
  const key = JSON.stringify([asked, format, machine.gpus, withheldBy(health, 'price'), recording, roundMs])
  const trace = traceOf(spans)
  const known = latest.get(trace)
  if (known?.key === key) return known.program
  const program = new Unprofiled(profile, options)
  latest.set(trace, { key, program })
  return program
}
