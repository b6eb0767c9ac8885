import { totalSeconds, totalsOf, type Totals } from './cost'
import { buildDag, type Dag, type Sides } from './dag'
import { floorOf, standingOf, type Floor, type Standing } from './floor'
import type { Model } from './model'
import { savedSeconds, savingOf, termSeconds, termsOf, type Saving } from './move'
import { rankPlacements, type Ranking } from './search'
import { swaysOf } from './sensitivity'
import { allOn, applyMoves, currentSides, movesBetween, otherSide, sidesById, type SidesById } from './sides'
import {
  describeDominance,
  describeEdges,
  describeMove,
  describeSaving,
  describeStanding,
  describeTerm,
} from './wording'

export const DEFAULT_LISTED = 4096
/** Nodes and edges, summed over the listed placements. */
const LISTING_BUDGET = 2e6
const LISTED_MOVES = 20
const LISTED_SWAYS = 8

export interface PricedPlacement extends Totals {
  sides: SidesById
}

export interface MoveReport extends Saving {
  /** Each as NODE=SIDE. */
  moves: string[]
  conclusion: string
  terms: { label: string; beforeS: number; afterS: number }[]
  constants: {
    label: string
    low: number
    high: number
    atLowS: number
    atHighS: number
    flipsAt?: number
    flipsInRange: boolean
  }[]
}

export interface PlacementReport {
  conclusion: string
  /** How many placements there are; past 1023 free nodes, the largest number. */
  feasible: number
  freeNodes: number
  method: Ranking['method']
  best: PricedPlacement
  allDeviceS: number
  allHostS: number
  current: PricedPlacement & Standing
  floor: Omit<Floor, 'forced'> & { forced: { label: string; bytes: number; seconds: number }[] }
  /** From today's placement to the best. */
  toBest: MoveReport
  /** The best moves of one node from today's placement. */
  moves: MoveReport[]
  placements: PricedPlacement[]
}

function reportMove(dag: Dag, from: Sides, to: Sides): MoveReport {
  const terms = termsOf(dag, from, to)
  const saving = savingOf(dag, terms)
  const sways = swaysOf(dag, terms, LISTED_SWAYS)
  return {
    moves: movesBetween(dag, from, to),
    ...saving,
    conclusion:
      terms.length === 0
        ? 'Nothing moves.'
        : `${describeSaving(describeMove(dag, from, to), saving)} ${describeDominance(saving, sways)}`,
    terms: terms.map((term) => ({
      label: describeTerm(dag, term),
      beforeS: termSeconds(dag, term, 'before'),
      afterS: termSeconds(dag, term, 'after'),
    })),
    constants: sways.map(({ quantity: { label, low, high }, strayedS, ...sway }) => ({ label, low, high, ...sway })),
  }
}

/** The price of moves written as NODE=SIDE, from the placement that the model calls today's. */
export function priceMoves(model: Model, moves: readonly string[]): MoveReport {
  const dag = buildDag(model)
  const current = currentSides(dag)
  return reportMove(dag, current, applyMoves(dag, current, moves))
}

/** What moving each free node alone would save, by its number. */
export function singleMoveSavings(dag: Dag, from: Sides): Map<number, number> {
  const to = [...from]
  const savings = dag.free.map((node): [number, number] => {
    to[node] = otherSide(from[node])
    const savedS = savedSeconds(dag, termsOf(dag, from, to, [node]))
    to[node] = from[node]
    return [node, savedS]
  })
  return new Map(savings)
}

export function countPlacements(dag: Dag): number {
  return Math.min(2 ** dag.free.length, Number.MAX_VALUE)
}

export function reportPlacements(model: Model, listed: number = DEFAULT_LISTED): PlacementReport {
  const dag = buildDag(model)
  const affordable = Math.ceil(LISTING_BUDGET / (dag.nodes.length + dag.edges.length))
  const { method, placements } = rankPlacements(dag, Math.min(listed, affordable))
  const price = (sides: Sides): PricedPlacement => ({ sides: sidesById(dag, sides), ...totalsOf(dag, sides) })
  // The search adds in another order, which can swap placements that tie.
  const ranked = placements
    .map((sides) => ({ sides, priced: price(sides) }))
    .sort((a, b) => a.priced.totalS - b.priced.totalS)
  const best = ranked[0].sides
  const current = currentSides(dag)
  const floor = floorOf(dag, best)
  const standing = standingOf(dag, current, floor)
  const singles = [...singleMoveSavings(dag, current)].sort((a, b) => b[1] - a[1]).slice(0, LISTED_MOVES)
  const forced = floor.forced.map(({ edge, edges, seconds }) => ({
    label: describeEdges(dag, edges),
    bytes: edge.bytes.mid,
    seconds,
  }))
  return {
    conclusion: describeStanding(dag, current, best, floor, standing),
    feasible: countPlacements(dag),
    freeNodes: dag.free.length,
    method,
    best: ranked[0].priced,
    allDeviceS: totalSeconds(dag, allOn(dag, 'device')),
    allHostS: totalSeconds(dag, allOn(dag, 'host')),
    current: { ...price(current), ...standing },
    floor: { ...floor, forced },
    toBest: reportMove(dag, current, best),
    moves: singles.map(([node]) => reportMove(dag, current, current.with(node, otherSide(current[node])))),
    placements: ranked.map(({ priced }) => priced),
  }
}
