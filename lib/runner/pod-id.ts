import { idFrom } from '@/lib/ids'
import type { PodFacts } from './pod-facts'

/** Equal for two measurements exactly when they may be compared as same-pod. */
export function podId(facts: PodFacts): string {
  const identity = [facts.hostname, facts.bootId, facts.cpu, facts.cores, facts.gpu, facts.gpuUuid, facts.driver]
  return idFrom('p', JSON.stringify(identity))
}
