import type { Dag, DagEdge } from './dag'

/**
 * The nodes in the order that data flows through them, and otherwise in the model's. A model is a loop's body, so
 * when every node left waits for another, the first one listed goes next and its edges in point back.
 */
export function flowOrder(dag: Dag): number[] {
  const waits = dag.nodes.map(() => 0)
  const outgoing = dag.nodes.map((): DagEdge[] => [])
  for (const edge of dag.edges.filter(({ from, to }) => from !== to)) {
    waits[edge.to]++
    outgoing[edge.from].push(edge)
  }
  const order: number[] = []
  const remaining = [...dag.nodes.keys()]
  while (remaining.length > 0) {
    const ready = remaining.findIndex((node) => waits[node] === 0)
    const [node] = remaining.splice(Math.max(0, ready), 1)
    order.push(node)
    for (const { to } of outgoing[node]) waits[to]--
  }
  return order
}
