import { createHash } from 'node:crypto'
import type { PodFacts } from './pod-facts'

/** Equal for two measurements exactly when they may be compared as same-pod. */
export function podId(facts: PodFacts): string {
  const identity = [facts.hostname, facts.bootId, facts.cpu, facts.cores, facts.gpu, facts.gpuUuid, facts.driver]
  return `p${createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 10)}`
}
