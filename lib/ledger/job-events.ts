import { InputError } from '@/lib/input-error'
import { fitEventSchema, isFitEvent } from '@/lib/runner/fit-events'
import { type JobEvent, lifeEventSchemas } from '@/lib/runner/protocol'
import { isActive } from '@/lib/status'
import { checkEvent } from './check-event'
import { ledger, toJson, transact } from './client'
import { FitWriter } from './fit-runs'
import { endJob, getJob, handlerOf, type Job, updateJob } from './jobs'
import { recordPod } from './pods'

type Progress = Partial<Pick<Job, 'activity' | 'stepsDone' | 'stepsTotal'>>

/** The events that the ledger lacks, which must follow on from its last. */
function unseenEvents(job: Job, events: JobEvent[]): JobEvent[] {
  const unseen = events.filter(({ seq }) => seq > job.lastEvent)
  unseen.forEach(({ seq }, index) => {
    const expected = job.lastEvent + 1 + index
    if (seq !== expected) throw new InputError(`Event ${expected} of job ${job.id} is missing: the next one is ${seq}.`)
  })
  return unseen
}

/** Writes a job's events in one transaction with their count, so none is lost or doubled, whatever dies or resends. */
export async function applyEvents(jobId: string, events: JobEvent[]): Promise<Job> {
  return transact(async () => {
    let job = await getJob(jobId)
    const unseen = isActive(job.status) ? unseenEvents(job, events) : []
    if (unseen.length === 0) return job
    const { onEvent, unstoredEvents } = await handlerOf(job.kind)
    const fits = new FitWriter()
    let progress: Progress = {}

    for (const event of unseen) {
      const { seq, type } = event
      const at = new Date(event.at)
      if (isFitEvent(event)) {
        const fitEvent = checkEvent(event, fitEventSchema)
        await fits.write(job, fitEvent, at)
        if (job.kind === 'fit' && fitEvent.type === 'fit-round') {
          progress = { activity: 'training', stepsDone: fitEvent.round, stepsTotal: fitEvent.rounds }
        }
        continue
      }
      if (!unstoredEvents?.includes(type)) {
        await ledger().jobEvent.create({ data: { jobId, seq, type, event: toJson(event) }, select: { seq: true } })
      }
      if (type === 'started') {
        const podId = await recordPod(checkEvent(event, lifeEventSchemas.started).pod)
        job = await updateJob(jobId, { status: 'running', podId, startedAt: at })
        progress = { activity: null }
      } else if (type === 'progress') {
        const { done, total, label } = checkEvent(event, lifeEventSchemas.progress)
        progress = { activity: label, stepsDone: done, stepsTotal: total }
      }
      await onEvent?.(job, event)
    }

    await fits.flush()
    const last = unseen[unseen.length - 1]
    job = await updateJob(jobId, { ...progress, lastEvent: last.seq })
    if (last.type !== 'ended') return job
    return endJob(jobId, checkEvent(last, lifeEventSchemas.ended), new Date(last.at))
  })
}
