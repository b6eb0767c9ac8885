import { setTimeout as sleep } from 'node:timers/promises'
import { InputError } from '@/lib/input-error'
import { createJob, getJob, type Job, updateJob } from '@/lib/ledger/jobs'
import { processIdentity } from '@/lib/runner/processes'
import { isActive } from '@/lib/status'
import { reviveJob, startSupervisor } from './revive'
import { launcherFor, LOCAL_TARGET } from './targets'

const [QUICK_POLL_MS, SLOW_POLL_MS] = [40, 250]

export interface Submission {
  kind: string
  /** Paths in it are absolute, since another process reads them. */
  spec: object
  /** The name of a pod; this machine unless told. */
  target?: string
}

/** Queues a job and returns at once. The job outlives this process. */
export async function submitJob({ kind, spec, target = LOCAL_TARGET }: Submission): Promise<Job> {
  await launcherFor(target)
  const job = await createJob({ kind, spec, target, supervisor: processIdentity(process.pid) })
  await startSupervisor(job)
  return job
}

export async function cancelJob(id: string): Promise<Job> {
  const job = await getJob(id)
  if (!isActive(job.status)) return job
  const cancelling = await updateJob(id, { cancelRequested: true })
  await reviveJob(cancelling)
  return cancelling
}

/** Waits for a job to end, and calls `onChange` as it moves on. */
export async function followJob(id: string, onChange?: (job: Job) => void | Promise<void>): Promise<Job> {
  const start = Date.now()
  for (let seen = ''; ;) {
    const job = await getJob(id)
    const state = `${job.lastEvent} ${job.status} ${job.activity}`
    if (state !== seen) await onChange?.(job)
    seen = state
    if (!isActive(job.status)) return job
    await reviveJob(job)
    // A short job is seen to end at once, and a long one is left in peace.
    await sleep(Math.min(QUICK_POLL_MS + (Date.now() - start) / 50, SLOW_POLL_MS))
  }
}

/** Throws the cause of a job that did not succeed. */
export function assertDone(job: Job): void {
  if (job.status === 'done') return
  const message = job.error ?? `The ${job.kind} was ${job.status}.`
  throw job.badInput ? new InputError(message) : new Error(message)
}
