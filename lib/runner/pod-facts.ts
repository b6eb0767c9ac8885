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
