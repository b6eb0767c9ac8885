// Two bottlenecks of one length hide each other: a loader that just keeps up with the GPU, say. Neither's fix gains alone.
import { formatMs } from '@/lib/core/format'
import { formatWhere } from '@/lib/operators/report'
import type { Fix } from './fix'

/** Each takes the loader or the host out of the way of a faster GPU. */
export const CLEARING_IDS = ['loader-workers', 'resident-data', 'device-transforms', 'cuda-graph', 'graph-optimizer']

/** A fix that saves less of a round than this may be held back by another bottleneck. */
export const HELD_BACK_SHARE = 0.05

type Priced = Omit<Fix, 'id' | 'spans' | 'parameters' | 'needs'>

/** What a fix must save after another, for the two to count as one. */
export const leastOfPair = (aloneMs: number, roundMs: number): number =>
  Math.max(HELD_BACK_SHARE * roundMs, 2 * aloneMs)

/** Both as one fix. `second` is priced on top of `first`. */
export function paired<Second extends Priced>(first: Priced, second: Second, aloneMs: number): Second {
  const place = first.where ? `, at ${formatWhere(first.where)},` : ''
  const alone = aloneMs > 0 ? `only ${formatMs(aloneMs)}` : 'nothing'
  return {
    ...second,
    title: `${second.title}, and ${first.title.replace(/^./, (letter) => letter.toLowerCase())}`,
    savedMs: first.savedMs + second.savedMs,
    lowMs: first.lowMs + second.lowMs,
    highMs: first.highMs + second.highMs,
    changesNumerics: first.changesNumerics || second.changesNumerics,
    change: `${second.change}; and with it${place} ${first.change}`,
    evidence: `${second.evidence} The price is of both changes: the first alone would save ${alone}, since another bottleneck is close behind. ${first.evidence}`,
  }
}
