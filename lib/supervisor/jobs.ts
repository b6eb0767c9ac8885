import { setTimeout as sleep } from 'node:timers/promises'
import { newId } from '@/lib/ids'
import { InputError } from '@/lib/input-error'
import { getJob, type Job, reopenJob, updateJob } from '@/lib/ledger/jobs'
import { createLaunch, findLaunch } from '@/lib/ledger/launches'
import { LOCAL_TARGET } from '@/lib/pods/config'
import { processIdentity } from '@/lib/runner/processes'
import { isActive } from '@/lib/status'
import { stopIfDrafting } from './drafts'
import { reviveJob, startSupervisor } from './revive'
import { getTarget } from './targets'

const [QUICK_POLL_MS, SLOW_POLL_MS] = [15, 250]

export interface Submission {
  kind: string
  /** Paths in it are absolute, since another process reads them. */
  spec: object
  /** The name of a pod; this machine unless told. */
  target?: string
}

/** Queues a job and returns at once. The job outlives this process. */
export async function submitJob({ kind, spec, target = LOCAL_TARGET }: Submission): Promise<Job> {
  stopIfDrafting({ kind, spec })
  const config = target === LOCAL_TARGET ? undefined : (await getTarget(target)).config
  const id = newId('j')
  return startSupervisor(id, () =>
    createLaunch({ id, kind, spec, target, supervisor: processIdentity(process.pid) }, config),
  )
}

export async function cancelJob(id: string): Promise<Job> {
  const job = await getJob(id)
  if (!isActive(job.status)) return job
  const cancelling = await updateJob(id, { cancelRequested: true })
  await reviveJob(cancelling)
  return cancelling
}

/** Goes back to the pod of a job that was interrupted, for the events that never arrived. */
export async function resumeJob(id: string): Promise<Job> {
  const { status } = await getJob(id)
  if (!(await findLaunch(id)) || !(await reopenJob(id))) {
    throw new InputError(`Job ${id} is ${status}, and no pod holds more of it.`)
  }
  const job = await getJob(id)
  await reviveJob(job)
  return job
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
