import { hash } from 'node:crypto'
import { randomLcg, range, shuffler } from 'd3'

/** 32 random bits for one purpose in one tree, so that a warm start draws what a longer fit would have. */
export function randomKey(seed: number, tree: number, purpose: string): number {
  return parseInt(hash('sha1', `${seed}/${tree}/${purpose}`).slice(0, 8), 16)
}

/** `count` different numbers below `size`, in random order. */
export function pickIndices(key: number, size: number, count: number): number[] {
  return shuffler(randomLcg(key))(range(size)).slice(0, count)
}

/** The numbers below `size`, each kept with the given chance. */
export function keepIndices(key: number, size: number, chance: number): number[] {
  const random = randomLcg(key)
  return range(size).filter(() => random() < chance)
}
