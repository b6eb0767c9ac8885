// Times the whole placement report, from a model's text: npx tsx scripts/benchmarks/placement.ts
import { randomLcg } from 'd3'
import { median } from 'simple-statistics'
import { modelSchema, modelToJson } from '@/lib/placement/model'
import { reportPlacements } from '@/lib/placement/report'
import { parseDocument } from '@/lib/text/document'

/** Every node is free and writes one buffer, which three of the next fifty read. */
function modelText(nodeCount: number): string {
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

for (const nodeCount of [6, 12, 20, 100, 2000, 20_000]) {
  const text = modelText(nodeCount)
  const runs = Array.from({ length: 3 }, () => {
    const start = performance.now()
    const { method, placements } = reportPlacements(parseDocument(text, modelSchema, 'model'))
    return { ms: performance.now() - start, method, listed: placements.length }
  })
  console.log(
    `${nodeCount} nodes\t${runs[0].method}\t${runs[0].listed} listed\t${median(runs.map(({ ms }) => ms)).toFixed(0)} ms`,
  )
}
