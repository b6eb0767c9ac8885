import { NONE, type SpanIndex, type TrackIndex } from '@/lib/profile/span-table'
import type { Coverage } from '../coverage'
import { lastAtMost } from '../rows'
import type { Scale } from '../scale'
import { entryOf } from '../tally'
import type { Trace } from '../trace'
import { findTarget, type Target } from './targets'

/** How long each stretch of a lane's host work takes once it is scaled. Scales that overlap multiply. */
export class HostPace {
  private readonly times: Float64Array
  private readonly factors: Float64Array
  /** The scaled length of everything before each time. */
  private readonly before: Float64Array

  constructor(scaled: { stretches: Coverage; factor: number }[]) {
    this.times = Float64Array.from([
      0,
      ...scaled.flatMap(({ stretches }) => [stretches.starts, stretches.ends]).flat(),
    ]).sort()
    this.factors = this.times.map((time) =>
      scaled.reduce((product, { stretches, factor }) => (stretches.covers(time) ? product * factor : product), 1),
    )
    this.before = new Float64Array(this.times.length)
    for (let index = 1; index < this.times.length; index++) {
      this.before[index] =
        this.before[index - 1] + (this.times[index] - this.times[index - 1]) * this.factors[index - 1]
    }
  }

  between(start: number, end: number): number {
    return this.upTo(end) - this.upTo(start)
  }

  private upTo(time: number): number {
    const index = Math.max(0, lastAtMost(this.times, time))
    return this.before[index] + (time - this.times[index]) * this.factors[index]
  }
}

/** A set of scales, resolved against a trace. */
export class Changes {
  private readonly resolved: (Scale & Target)[]
  private readonly paces = new Map<TrackIndex, HostPace>()

  constructor(
    private readonly trace: Trace,
    scales: Scale[],
  ) {
    this.resolved = scales.map((scale) => ({ ...scale, ...findTarget(trace, scale.lap) }))
  }

  /** The lanes whose host work changes. */
  get lanes(): Set<TrackIndex> {
    return new Set(this.resolved.flatMap(({ stretches }) => [...stretches.keys()]))
  }

  paceOf(lane: TrackIndex): HostPace {
    return entryOf(this.paces, lane, () => {
      const scaled = this.resolved.flatMap(({ side, factor, stretches: byLane }) => {
        const stretches = byLane.get(lane)
        return stretches && (side === 'host' || side === 'both') ? { stretches, factor } : []
      })
      return new HostPace(scaled)
    })
  }

  deviceFactor(row: SpanIndex): number {
    const { table, queues } = this.trace
    let product = 1
    for (const scale of this.resolved) {
      if (scale.side !== 'device' && scale.side !== 'both') continue
      if (scale.deviceNames.has(table.name[row]) || this.holds(scale, queues.partner[row])) product *= scale.factor
    }
    return product
  }

  stopsBlocking(call: SpanIndex): boolean {
    return this.resolved.some((scale) => scale.side === 'wait' && this.holds(scale, call))
  }

  private holds({ stretches }: Target, call: SpanIndex): boolean {
    if (call === NONE) return false
    const { table, tree } = this.trace
    return stretches.get(tree.nodes[tree.lapOf[call]].thread.lane)?.covers(table.start[call]) ?? false
  }
}
