import { pickIndices, randomKey } from '@/lib/engine/random'

/** The anchors run again after this many trials. */
const TRIALS_A_STRETCH = 32

export interface Turn<Item> {
  item: Item
  isAnchor: boolean
}

/**
 * The order of a job's fits. A machine's speed drifts, so each round takes every trial once, in an order of its own,
 * and the anchors that the model comes from are spread among them. Drift then falls on all alike.
 */
export function takeInRounds<Item>(anchors: Item[], trials: Item[], rounds: number): Turn<Item>[] {
  const anchorTurns = anchors.map((item) => ({ item, isAnchor: true }))
  return Array.from({ length: rounds }, (_, round) => {
    const order = pickIndices(randomKey(0, round, 'trials'), trials.length, trials.length)
    const turns = order.flatMap((index, at) => [
      ...(at % TRIALS_A_STRETCH === TRIALS_A_STRETCH / 2 ? anchorTurns : []),
      { item: trials[index], isAnchor: false },
    ])
    return turns.length > order.length ? turns : [...anchorTurns, ...turns]
  }).flat()
}
