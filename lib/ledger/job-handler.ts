import type { JobEvent } from '@/lib/runner/protocol'
import type { Job } from './generated/client'

/**
 * Turns the events of one kind of job into rows; `lib/ledger/handlers/KIND.ts` exports one as `handler`. Each call is
 * inside the transaction that counts its event, so it happens exactly once, for a live job and an imported one alike.
 */
export interface JobHandler {
  /** The job has entered the ledger, by submission or by import. */
  onStart?: (job: Job) => Promise<void>
  /** Any event but those of a fit, which become runs by themselves. */
  onEvent?: (job: Job, event: JobEvent) => Promise<void>
  /** Types of event that reach `onEvent` but are not kept as they came. */
  unstoredEvents?: string[]
  /** The job has its final status. An interrupted job whose later events turn up ends a second time. */
  onEnd?: (job: Job) => Promise<void>
}

export const defineHandler = (handler: JobHandler): JobHandler => handler
