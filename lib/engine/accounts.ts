import { NATIVE_NODES, type Accounts } from './addon'
import type { HostOnlyNode } from './laps'
import { usesDevice } from './placement'
import type { EdgeTraffic, FitReport } from './report'
import type { FitSettings, Placement } from './settings'

/** What the placement model needs of a fit: each node's time and each edge's traffic. */
export function reportAccounts(
  { edges, nodes, peakBytes }: Accounts,
  { profile }: FitSettings,
  placement: Placement,
  controlSeconds: Record<HostOnlyNode, number>,
): Pick<FitReport, 'edges' | 'nodeSeconds' | 'peakBytes'> {
  // Queueing a kernel overlaps running the one before, so a device node costs the longer of the two.
  const seconds = Object.fromEntries(
    nodes.map(({ hostS, kernelS }, node) => [NATIVE_NODES[node], Math.max(hostS, kernelS)]),
  ) as NonNullable<FitReport['nodeSeconds']>
  const knowsTimes = profile === 'sync' || !usesDevice(placement)
  return {
    peakBytes,
    nodeSeconds: knowsTimes
      ? { ...seconds, raw: seconds.raw + controlSeconds.raw, decide: controlSeconds.decide }
      : undefined,
    edges: edges.map((edge) => {
      const to = NATIVE_NODES[edge.to]
      // Build never reads the leaf ids that score does, so the two cross separately.
      const buffer = edge.buffer === 'leaf ids' && to === 'score' ? 'final leaf ids' : edge.buffer
      return { ...edge, buffer, from: NATIVE_NODES[edge.from], to } as EdgeTraffic
    }),
  }
}
