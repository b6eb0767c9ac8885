import { setTimeout as sleep } from 'node:timers/promises'
import { describeFailure, isDiskFull, isInputError, messageOf } from '@/lib/core/errors'
import { markPresence } from '@/lib/core/hosts'
import { isHere } from '@/lib/core/processes'
import { isActive } from '@/lib/core/status'
import { isWatched } from '@/lib/platform/ledger/audience'
import { LOCAL_POD } from '@/lib/platform/pods/config'
import { findLaunch } from '@/lib/platform/pods/store/launches'
import { RECONNECTING, stoppedAnswering } from '@/lib/platform/pods/unreachable'
import { heldJobIds, releaseSpec, specToRun } from '../held-specs'
import type { Job } from '../job'
import { jobRequestSchema, parseEvents } from '../protocol'
import { applyEvents } from '../store/events'
import { activeJobs, endJob, findJob, getJob, isCutShort, updateJob } from '../store/jobs'
import type { Connection, Launcher } from './launcher'
import { localLauncher } from './local-launcher'
import { reviveJobs } from './revive'

/** Events gather for this long between transactions. Unwatched they gather longer, which leaves the CPU to the job. */
const BATCH_MS = 30
const UNWATCHED_BATCH_MS = 400
const MAX_BATCH = 2000
const CANCEL_POLL_MS = 300
const QUEUE_POLL_MS = 300
const MAX_QUEUE_POLL_MS = 2000
const MAX_BACKOFF_MS = 5000
const STRAY_AFTER_MS = 10 * 60_000

/** Each host that shares the data folder is a pod of its own. */
function sharesPod(job: Job, { target, supervisor }: Job): boolean {
  return target === job.target && (target !== LOCAL_POD || !supervisor || isHere(supervisor))
}

async function waitForTurn(job: Job): Promise<void> {
  for (let isFirstLook = true; ; isFirstLook = false) {
    const queue = (await activeJobs()).filter((other) => sharesPod(job, other))
    const place = queue.findIndex(({ id }) => id === job.id)
    if (place <= 0 || queue[place].cancelRequested) return
    if (isFirstLook) await updateJob(job.id, { activity: 'waiting for an earlier job' })
    await reviveJobs()
    // A long queue must not take the CPU from the job at its head.
    await sleep(Math.min(place * QUEUE_POLL_MS, MAX_QUEUE_POLL_MS))
  }
}

/** Passes a request to cancel on to the pod, until one gets through. */
async function relayCancel(jobId: string, launcher: Launcher, finished: AbortSignal): Promise<void> {
  while (!finished.aborted) {
    try {
      if ((await getJob(jobId)).cancelRequested) return await launcher.cancel(jobId)
    } catch (error) {
      console.error(`Cancelling failed: ${messageOf(error)}`)
      await sleep(MAX_BACKOFF_MS)
    }
    await sleep(CANCEL_POLL_MS)
  }
}

/** Reads a connection to its end, and writes what has gathered in batches. */
async function record(jobId: string, connection: Connection): Promise<void> {
  const arrived: string[] = []
  let isOpen = true
  const reading = (async () => {
    for await (const lines of connection.lines) {
      for (const line of lines) arrived.push(line)
      while (arrived.length > 2 * MAX_BATCH) await sleep(BATCH_MS)
    }
  })()
    .catch(() => undefined)
    .finally(() => (isOpen = false))
  while (isOpen || arrived.length > 0) {
    if (arrived.length > 0) {
      const { lastEvent } = await applyEvents(jobId, parseEvents(arrived.splice(0, MAX_BATCH)))
      if (lastEvent > 0) releaseSpec(jobId)
    }
    if (arrived.length < MAX_BATCH) await Promise.race([sleep(isWatched() ? BATCH_MS : UNWATCHED_BATCH_MS), reading])
  }
}

async function followRunner(jobId: string, launcher: Launcher): Promise<void> {
  let silentSince: number | undefined
  for (let job = await getJob(jobId); isActive(job.status); job = await getJob(jobId)) {
    const request = { id: jobId, kind: job.kind, spec: jobRequestSchema.shape.spec.parse(specToRun(job)) }
    const connection = await launcher.connect(request, job.lastEvent)
    await record(jobId, connection)
    const { lastWords, wasSteady, isHopeless } = await connection.closed
    const now = await getJob(jobId)
    if (!isActive(now.status)) return
    const wasWorking = now.lastEvent > job.lastEvent || wasSteady
    if (wasWorking || silentSince === undefined) silentSince = Date.now()
    const silentMs = Date.now() - silentSince
    if (isHopeless || silentMs > launcher.patienceMs) {
      await endJob(jobId, { status: 'interrupted', error: stoppedAnswering(lastWords) })
      return
    }
    await updateJob(jobId, { activity: RECONNECTING })
    await sleep(Math.min(silentMs / 2 + 20, MAX_BACKOFF_MS))
  }
}

async function launcherFor(job: Job): Promise<Launcher> {
  const launch = await findLaunch(job.id)
  return launch ? new (await import('@/lib/platform/pods/remote-launcher')).RemoteLauncher(launch) : localLauncher()
}

/** What was held for a job whose submitter or supervisor was killed before it could tidy up. */
async function releaseStraySpecs(): Promise<void> {
  for (const id of heldJobIds(STRAY_AFTER_MS)) {
    const job = await findJob(id)
    if (!job || !(isActive(job.status) || (await isCutShort(job)))) releaseSpec(id)
  }
}

/** Stops a job that cannot be followed. On a full disk its journal goes, since ending and deleting it need room. */
async function abandon(jobId: string, launcher: Launcher, cause: unknown): Promise<void> {
  try {
    if (launcher.sharesDisk && isDiskFull(cause)) return await launcher.forget(jobId)
  } catch {
    // The keeper wrote to it again as it went.
  }
  await launcher.cancel(jobId)
}

/** Sees a job to its end. It takes up wherever the ledger stands, so it may be killed and started again at will. */
export async function supervise(jobId: string): Promise<void> {
  markPresence()
  const finished = new AbortController()
  let launcher: Launcher | undefined
  try {
    const job = await getJob(jobId)
    await releaseStraySpecs()
    launcher = await launcherFor(job)
    if (launcher.queues && job.lastEvent === 0) await waitForTurn(job)
    void relayCancel(jobId, launcher, finished.signal)
    await followRunner(jobId, launcher)
  } catch (error) {
    const failure = { status: 'failed', error: describeFailure(error), badInput: isInputError(error) } as const
    if (launcher) await abandon(jobId, launcher, error).catch(() => undefined)
    await endJob(jobId, (await getJob(jobId)).cancelRequested ? { status: 'cancelled' } : failure)
    releaseSpec(jobId)
    return
  } finally {
    finished.abort()
  }
  const ended = await findJob(jobId)
  if (ended && (await isCutShort(ended))) return
  releaseSpec(jobId)
  await launcher.forget(jobId)
}
