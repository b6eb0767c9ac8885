import { randomLcg } from 'd3'
import { modelToJson } from '@/lib/placement/model'

/** Every node is free and writes one buffer, which three of the next fifty read. */
export function modelText(nodeCount: number): string {
  const random = randomLcg(1)
  const range = (middle: number): [number, number] => [middle * 0.9, middle * 1.1]
  const link = { gbPerS: range(14), pinnedGbPerS: range(48), latencyS: range(1e-5) }
  const nodes = Array.from({ length: nodeCount }, (_, node) => ({
    id: `n${node}`,
    hostS: range(random()),
    deviceS: range(random()),
  }))
  const edges = nodes.flatMap(({ id }, node) =>
    Array.from({ length: 3 }, () => ({
      from: id,
      to: `n${(node + 1 + Math.floor(random() * 50)) % nodeCount}`,
      bytes: Math.round(random() * 3e9),
      buffer: id,
    })),
  )
  return modelToJson({ links: { h2d: link, d2h: link }, nodes, edges })
}
