import { sumOf } from '@/lib/core/collections'
import { crossingsOf } from './cost'
import { buildDag, type Dag, type Sides } from './dag'
import type { FitTiming } from './engine-jobs'
import { DIRECTIONS, type ConstantSource, type Direction, type ModelLink, type PlacementModel } from './model'
import { constantOf, SMALL_COPY_BYTES } from './provenance'

const sidesIn = (dag: Dag, { placement }: FitTiming): Sides => dag.nodes.map(({ id }) => placement[id] ?? 'host')

/** The pageable rate that would have given one fit's copies their time. None if they were too small to show it. */
function rateSeen(dag: Dag, timing: FitTiming, direction: Direction): number[] {
  const copies = timing.edges.filter(
    ({ from, pinned, crossedBytes }) =>
      !pinned && crossedBytes > 0 && (timing.placement[from] === 'device') === (direction === 'd2h'),
  )
  const total = (field: 'crossedBytes' | 'crossedS' | 'count'): number => sumOf(copies, (copy) => copy[field])
  if (!(total('crossedS') > 0 && total('crossedBytes') / total('count') >= SMALL_COPY_BYTES)) return []
  const predictedS = sumOf(crossingsOf(dag, sidesIn(dag, timing)), (crossing) =>
    crossing.direction === direction && !crossing.edge.pinned ? crossing.seconds : 0,
  )
  return [(dag.links[direction].gbPerS.mid * predictedS) / total('crossedS')]
}

/** The time that one fit spent in no node and no copy, for each of its transfers. */
function waitSeen({ fitS, nodeSeconds, edges }: FitTiming): number {
  const accountedS = sumOf(Object.values(nodeSeconds), (seconds) => seconds) + sumOf(edges, ({ crossedS }) => crossedS)
  const transfers = sumOf(edges, ({ crossedBytes, count }) => (crossedBytes > 0 ? count : 0))
  return Math.max(0, fitS - accountedS) / Math.max(1, transfers)
}

/**
 * Corrects the links by fits that ran on both sides. A probe copies one warm buffer with nothing else to do. Inside a
 * fit, copies meet other threads' caches, and each one stops the host from queueing work ahead.
 */
export function calibrateLinks(
  model: PlacementModel,
  mixed: FitTiming[],
  cite: (note: string) => ConstantSource,
): PlacementModel {
  const dag = buildDag(model)
  const [h2d, d2h] = DIRECTIONS.map((direction): ModelLink => {
    const alone = dag.links[direction].latencyS?.mid ?? 0
    const latencyS = constantOf(mixed.map((timing) => alone + waitSeen(timing)))
    const link = model.links[direction]
    const sources = { ...link.sources, latencyS: cite('With the wait that a transfer added to fits on both sides.') }
    const rates = mixed.flatMap((timing) => rateSeen(dag, timing, direction))
    if (rates.length === 0) return { ...link, latencyS, sources }
    const rateSource = cite('As the copies of fits on both sides ran.')
    return { ...link, latencyS, gbPerS: constantOf(rates), sources: { ...sources, gbPerS: rateSource } }
  })
  return { ...model, links: { h2d, d2h } }
}
