import type { JobRequest } from '../protocol'

export interface Closing {
  /** The exit code of the connection's process; null when a signal ended it. */
  code: number | null
  /** What that process last said on stderr. */
  lastWords: string
  /** It held for a while, so the pod was there even if the job had nothing to say. */
  wasSteady: boolean
  /** Connecting again cannot help. */
  isHopeless?: boolean
}

export interface Connection {
  /** The runner's stdout. */
  lines: AsyncIterable<string[]>
  closed: Promise<Closing>
}

/** A way to start the runner on a pod. */
export interface Launcher {
  /** Jobs for this launcher start in the order of their submission, one at a time. */
  queues: boolean
  /** How long to go on reconnecting with no new event before the job counts as interrupted. */
  patienceMs: number
  /** Runs `runner.mjs --after N` there with the job on stdin, which starts the job or attaches to it. */
  connect: (job: JobRequest, after: number) => Promise<Connection>
  /** Asks the runner to stop the job, as `runner.mjs --cancel ID` does. */
  cancel: (jobId: string) => Promise<void>
  /** Removes the job's journal from the pod once the ledger has it all, as `runner.mjs --forget ID` does. */
  forget: (jobId: string) => Promise<void>
  /** Its journals lie on the ledger's disk. */
  sharesDisk?: boolean
}
