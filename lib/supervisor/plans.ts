import type { Job } from '@/lib/ledger/jobs'
import type { GraphFile } from '@/lib/sync/graph-schema'
import { submitJob } from './jobs'

/** Queues a run of a graph on a pod's GPU. The graph is stored with it. */
export async function measureGraph(graph: GraphFile, passes: number, target?: string): Promise<Job> {
  return submitJob({ kind: 'plan', spec: { graph, passes }, target })
}
