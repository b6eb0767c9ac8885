import { crossingsOf, nodeSeconds, totalSeconds, type Crossing } from './cost'
import type { Dag, Sides } from './dag'
import { midpointOf, rangeOf } from './model'

/** Two runs of one program on one pod differ by about this share. */
const LEAST_NOISE = 0.02

/** The least total of any placement, and what it is made of. The three parts add up to `totalS`. */
export interface Floor {
  totalS: number
  /** Every node on its cheaper side. */
  computeS: number
  /** Edges between nodes that are pinned to different sides, which cross in every placement. */
  forcedS: number
  /** The transfers and dearer sides that the best placement still pays for. */
  compromiseS: number
  forced: Crossing[]
}

export function floorOf(dag: Dag, best: Sides): Floor {
  const free = new Set(dag.free)
  const pinnedEdges = dag.buffers.map((edges) => edges.filter(({ from, to }) => !free.has(from) && !free.has(to)))
  const forced = crossingsOf(dag, best, pinnedEdges).sort((a, b) => b.seconds - a.seconds)
  const forcedS = forced.reduce((sum, { seconds }) => sum + seconds, 0)
  const computeS = dag.nodes.reduce(
    (sum, _, node) => sum + Math.min(nodeSeconds(dag, node, 'host'), nodeSeconds(dag, node, 'device')),
    0,
  )
  const totalS = totalSeconds(dag, best)
  return { totalS, computeS, forcedS, compromiseS: Math.max(0, totalS - computeS - forcedS), forced }
}

/** How today's placement stands against the floor and against the clock. */
export interface Standing {
  aboveFloorS: number
  noiseS: number
  /** No placement is worth moving to, so only faster nodes remain. */
  gameOver: boolean
  measuredS?: number
  /** Measured time that the model does not explain; negative where it explains too much. */
  gapS?: number
}

export function standingOf(dag: Dag, current: Sides, floor: Floor): Standing {
  const { measuredS } = dag.model
  const totalS = totalSeconds(dag, current)
  const [low, high] = rangeOf(measuredS ?? 0)
  const noiseS = Math.max(LEAST_NOISE * totalS, (high - low) / 2)
  const aboveFloorS = Math.max(0, totalS - floor.totalS)
  const standing = { aboveFloorS, noiseS, gameOver: aboveFloorS <= noiseS }
  if (measuredS === undefined) return standing
  return { ...standing, measuredS: midpointOf(measuredS), gapS: midpointOf(measuredS) - totalS }
}
