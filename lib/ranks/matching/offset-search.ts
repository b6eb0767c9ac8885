import { median } from 'simple-statistics'
import { largest, sumOf } from '@/lib/core/collections'
import type { Call } from '../digest'
import { CLOCK } from '../thresholds'
import { closeness, gapOf, nearestTo, offsetsThatMeet, within, type Alike, type Pair } from './call-pairs'

interface Tried {
  offset: number
  /** How many of the sampled calls end with one of theirs. */
  score: number
}

interface Found extends Tried {
  /** Every call with its partner, where all of them meet at this offset. */
  together?: Pair[]
}

/** The offset if both captures begin with the same call. */
function offsetInStep({ inOrder: [theirs, ours] }: Alike): number {
  const pairs = ours.slice(0, theirs.length).map((call, at): Pair => [theirs[at], call])
  return within(offsetsThatMeet(pairs), median(pairs.map(gapOf)))
}

/** Looks for the offset at which a sample of our calls end with theirs. `main` is the kind that both have most of. */
export class OffsetSearch {
  readonly sample: { kind: Alike; call: Call }[]

  constructor(
    kinds: Alike[],
    private readonly main: Alike,
    private readonly pairsInOrder: (offset: number) => Pair[] | undefined,
  ) {
    const stride = Math.ceil(sumOf(kinds, ({ ours }) => ours.length) / CLOCK.calls)
    this.sample = kinds.flatMap((kind) =>
      kind.ours.filter((_, at) => at % stride === 0).map((call) => ({ kind, call })),
    )
  }

  /** Each sampled call with the one of theirs that ends nearest. */
  pairsAt(offset: number): Pair[] {
    return this.sample.map(({ kind, call }) => [kind.theirs[nearestTo(kind.ends, call.end + offset)], call])
  }

  /** Each of a few of our calls, held against their calls of about the same number. */
  others(): number[] {
    const { ours, ends } = this.main
    return [0.3, 0.5, 0.7].flatMap((part) => {
      const twin = Math.floor(ends.length * part)
      return ends
        .slice(Math.max(0, twin - CLOCK.shift), twin + CLOCK.shift + 1)
        .map((end) => end - ours[Math.floor(ours.length * part)].end)
    })
  }

  /** `stated` is the offset by the files' own clocks. */
  best(stated?: number): Found {
    const inStep = offsetInStep(this.main)
    const first = this.firstGuess(stated, inStep)
    const { length } = this.sample
    // Some ends agree by luck at any offset, so one at which all calls meet gives way only to far more than that.
    const beyondLuck = Math.min(first.score + CLOCK.luck * Math.sqrt(length), length / CLOCK.betterFit)
    const better = (best: Found, offsets: number[]): Found => {
      const rival = this.likeliestOf(offsets)
      if (rival.score <= best.score * CLOCK.betterFit) return best
      const together = this.pairsInOrder(rival.offset)
      return !first.together || (together && rival.score > beyondLuck) ? { ...rival, together } : best
    }
    const best = better(first, [inStep])
    return best.score * CLOCK.betterFit < length ? better(best, this.others()) : best
  }

  /** The files' own clocks, unless the captures have as many calls and more of them meet when taken in step. */
  private firstGuess(stated: number | undefined, inStep: number): Found {
    const found = (offset: number): Found => ({ ...this.tried(offset), together: this.pairsInOrder(offset) })
    const own = found(stated ?? inStep)
    if (stated === undefined || this.main.ours.length !== this.main.theirs.length) return own
    const other = found(inStep)
    const meetsMore = (other.together?.length ?? 0) > (own.together?.length ?? 0)
    return meetsMore && (!own.together || other.score > own.score * CLOCK.betterFit) ? other : own
  }

  private likeliestOf(offsets: number[]): Tried {
    const likeliest = offsets
      .map((offset) => this.tried(offset))
      .sort((a, b) => b.score - a.score)
      .slice(0, CLOCK.rivals)
      .map(({ offset }) => this.tried(this.settled(this.settled(offset))))
    return largest(likeliest, ({ score }) => score) ?? likeliest[0]
  }

  private tried(offset: number): Tried {
    return { offset, score: sumOf(this.pairsAt(offset), (pair) => closeness(pair, offset)) }
  }

  /** Moves an offset that one pair gave towards the middle of those that nearly agree with it. */
  private settled(offset: number): number {
    const weighed = this.pairsAt(offset).map((pair) => ({
      gap: gapOf(pair) - offset,
      weight: closeness(pair, offset) ** 3,
    }))
    return offset + sumOf(weighed, ({ gap, weight }) => gap * weight) / sumOf(weighed, ({ weight }) => weight)
  }
}
