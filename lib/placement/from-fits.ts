import { groupBy } from '@/lib/core/collections'
import { calibrateLinks } from './calibrate-links'
import type { FitTiming } from './engine-jobs'
import {
  costField,
  DIRECTIONS,
  SIDES,
  type Direction,
  type ModelEdge,
  type ModelNode,
  type PlacementModel,
  type Side,
} from './model'
import {
  citeFor,
  constantOf,
  LARGE_COPY_BYTES,
  linkFromCopies,
  linkFromProbe,
  type Cite,
  type CopyTotals,
  type DeriveOptions,
  type Origin,
} from './provenance'

export interface MeasuredFit extends Origin {
  timing: FitTiming
}

function sideIn({ timing }: MeasuredFit, node: string): Side {
  return timing.placement[node] ?? 'host'
}

/** Readings from the model's own machine, where there are any. */
function preferringHome<Fit extends MeasuredFit>(fits: Fit[], cite: Cite): Fit[] {
  const own = fits.filter((fit) => cite(fit).basis !== 'assumed')
  return own.length > 0 ? own : fits
}

/** The fits that ran in the placement with most on the device, which is what the engine does unless told. */
function defaultFits(fits: MeasuredFit[]): MeasuredFit[] {
  const onDevice = (fit: MeasuredFit): number =>
    Object.values(fit.timing.placement).filter((side) => side === 'device').length
  const most = fits.reduce((best, fit) => (onDevice(fit) > onDevice(best) ? fit : best))
  return fits.filter((fit) =>
    Object.keys(most.timing.placement).every((node) => sideIn(fit, node) === sideIn(most, node)),
  )
}

function deriveNode(id: string, fits: MeasuredFit[], today: MeasuredFit[], cite: Cite): ModelNode {
  const node: ModelNode = { id, side: sideIn(today[0], id) }
  for (const side of SIDES) {
    // A node that cannot move has one cost for all placements, so it takes that of today's.
    const candidates = id in today[0].timing.placement ? fits : today
    const there = preferringHome(
      candidates.filter((fit) => sideIn(fit, id) === side),
      cite,
    )
    if (there.length === 0) continue
    node[costField(side)] = constantOf(there.map(({ timing }) => timing.nodeSeconds[id] ?? 0))
    node.sources = { ...node.sources, [costField(side)]: cite(there[0]) }
  }
  return node
}

function deriveEdges(fits: MeasuredFit[], cite: Cite): ModelEdge[] {
  const traffic = fits.flatMap((fit) => fit.timing.edges.map((edge) => ({ ...fit, ...edge })))
  const reads = groupBy(traffic, ({ from, to, buffer }) => JSON.stringify([from, to, buffer]))
  const byBuffer = groupBy(traffic, ({ buffer }) => buffer)
  return [...reads.values()].map((seen) => {
    const readings = preferringHome(seen, cite)
    const [{ from, to, buffer }] = readings
    const source = cite(readings[0])
    const edge: ModelEdge = {
      from,
      to,
      buffer: byBuffer.get(buffer)?.every((other) => other.from === from) ? buffer : `${buffer} of ${from}`,
      bytes: constantOf(readings.map(({ bytes }) => bytes)),
      count: constantOf(readings.map(({ count }) => count)),
      pinned: readings.some(({ pinned }) => pinned),
      sources: { bytes: source, count: source },
    }
    if (!edge.pinned && from in readings[0].timing.placement) {
      edge.freshBytes = constantOf(readings.map(({ bytes, count }) => bytes / Math.max(1, count)))
      edge.sources = { ...edge.sources, freshBytes: cite(readings[0], 'derived', "The buffer's first transfer.") }
    }
    // An input with one reader crosses in one way only, so a run that saw it knows its rate better than a probe does.
    const { placement, edges } = readings[0].timing
    const isInput = !(from in placement) && edges.every((other) => other.buffer !== buffer || other.to === to)
    const timed = readings.filter(
      ({ crossedBytes, crossedS, count }) => isInput && crossedS > 0 && crossedBytes / count >= LARGE_COPY_BYTES,
    )
    if (timed.length === 0) return edge
    const gbPerS = constantOf(timed.map(({ crossedBytes, crossedS }) => crossedBytes / crossedS / 1e9))
    return { ...edge, gbPerS, sources: { ...edge.sources, gbPerS: cite(timed[0]) } }
  })
}

function copiesOf(fits: MeasuredFit[], direction: Direction, cite: Cite): CopyTotals[] {
  return preferringHome(fits, cite).flatMap((fit) =>
    fit.timing.edges
      .filter(({ from, crossedBytes }) => crossedBytes > 0 && (sideIn(fit, from) === 'host') === (direction === 'h2d'))
      .map(({ count, crossedBytes, crossedS, pinned }) => ({
        count,
        bytes: crossedBytes,
        seconds: crossedS,
        pinned,
        source: cite(fit, 'derived'),
      })),
  )
}

/** The engine's model, from fits of one workload. A node gets a cost on each side that some fit ran it on. */
export function modelFromFits(
  name: string,
  fits: MeasuredFit[],
  { probe, mixPods }: DeriveOptions = {},
): PlacementModel {
  const cite = citeFor(fits[0].pod, mixPods)
  const today = preferringHome(defaultFits(fits), cite)
  const [h2d, d2h] = DIRECTIONS.map((direction) =>
    probe ? linkFromProbe(probe, direction, cite) : linkFromCopies(copiesOf(fits, direction, cite)),
  )
  // Inputs come first, as data flows.
  const ids = Object.keys(today[0].timing.nodeSeconds)
  const isRead = (id: string): number => Number(today[0].timing.edges.some(({ to }) => to === id))
  const model: PlacementModel = {
    name,
    links: { h2d, d2h },
    nodes: ids.sort((a, b) => isRead(a) - isRead(b)).map((id) => deriveNode(id, fits, today, cite)),
    edges: deriveEdges(fits, cite),
    measuredS: constantOf(today.map(({ timing }) => timing.fitS)),
    sources: { measuredS: cite(today[0]) },
  }
  // Today's fits are left out, so that their gap stays in view.
  const mixed = fits.filter(
    (fit) =>
      new Set(Object.values(fit.timing.placement)).size > 1 && !today.includes(fit) && cite(fit).basis !== 'assumed',
  )
  if (mixed.length === 0) return model
  const timings = mixed.map(({ timing }) => timing)
  return calibrateLinks(model, timings, (note) => cite(mixed[0], 'derived', note))
}
