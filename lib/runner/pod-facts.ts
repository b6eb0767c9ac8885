import { createHash } from 'node:crypto'
import { z } from 'zod'

/** What tells one boot of one machine from another. A runner knows all that apply; a trace may know a few. */
export const podFactsSchema = z
  .object({
    hostname: z.string(),
    bootId: z.string(),
    cpu: z.string(),
    cores: z.int(),
    memoryBytes: z.number(),
    gpu: z.string(),
    gpuUuid: z.string(),
    driver: z.string(),
    cudaVersion: z.string(),
  })
  .partial()
export type PodFacts = z.output<typeof podFactsSchema>

/** Equal for two measurements exactly when they may be compared as same-pod. */
export function podId(facts: PodFacts): string {
  const identity = [facts.hostname, facts.bootId, facts.cpu, facts.cores, facts.gpu, facts.gpuUuid, facts.driver]
  return `p${createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 10)}`
}
