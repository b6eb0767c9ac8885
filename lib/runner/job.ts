import type { z } from 'zod'
import { parseInput } from '@/lib/schema-fields'
import type { PodFacts } from './pod-facts'
import type { EventBody } from './protocol'

export interface JobContext {
  /** The pod as it was when the job took its lock. */
  pod: PodFacts
  /** Sends an event before it returns, so it works from code that blocks the thread. */
  emit: <Event extends EventBody>(event: Event) => void
  progress: (done: number, total: number, label: string) => void
  /** Gives the next fit of this job its number. */
  nextFit: () => number
}

export interface JobDefinition<Spec extends z.ZodType> {
  spec: Spec
  /** Runs under the pod's lock. What it throws becomes the cause of the job's failure. */
  run: (spec: z.output<Spec>, context: JobContext) => Promise<void> | void
}

export type JobKind = (spec: unknown, context: JobContext) => Promise<void> | void

/** `lib/runner/jobs/KIND.ts` exports one of these as `job`. */
export function defineJob<Spec extends z.ZodType>({ spec: schema, run }: JobDefinition<Spec>): JobKind {
  return (spec, context) => run(parseInput(schema, spec), context)
}
