import { InputError } from '@/lib/input-error'
import { modelFromFits, type MeasuredFit } from '@/lib/placement/from-fits'
import { describeData } from '@/lib/runner/fit-spec'
import { placementEventSchemas, placementsSpecSchema } from '@/lib/runner/placement-events'
import type { JobEvent } from '@/lib/runner/protocol'
import { checkValue } from '@/lib/text/document'
import { announce } from '../changes'
import { checkEvent } from '../check-event'
import { runIdOfFit } from '../fit-runs'
import { defineHandler } from '../job-handler'
import type { Job } from '../jobs'
import { findModel, linkJobToModel, modelIdOfJob, saveModel } from '../models'
import { findProbe } from '../probes'

async function deriveFrom(job: Job, event: JobEvent): Promise<void> {
  const { name, data, settings } = checkValue(job.spec, placementsSpecSchema, `job ${job.id}`)
  const { sides } = checkEvent(event, placementEventSchemas['sides-measured'])
  const fits: MeasuredFit[] = []
  for (const { fit, timings } of sides) {
    const run = await runIdOfFit(job.id, fit)
    fits.push(...timings.map((timing) => ({ run, pod: job.podId ?? undefined, timing })))
  }
  const probe = await findProbe({ id: job.id })
  const model = modelFromFits(name ?? `The engine on ${describeData(data)}`, fits, { probe })
  // Named after its job, so that every ledger which imports these events gives it the same id.
  const { id } = await saveModel({
    id: `m${job.id.slice(1)}`,
    model,
    workload: { data, settings },
    example: job.example,
  })
  await linkJobToModel(job.id, id)
}

async function announceModel(job: Job): Promise<void> {
  const id = await modelIdOfJob(job.id)
  await announce(id ? `model:${id}` : 'models')
}

export const handler = defineHandler({
  async onStart(job) {
    const { modelId } = checkValue(job.spec, placementsSpecSchema, `job ${job.id}`)
    if (modelId === undefined) return announce('models')
    if (!(await findModel(modelId)))
      throw new InputError(`The job tests model ${modelId}, which this ledger does not have.`)
    await linkJobToModel(job.id, modelId)
  },
  async onEvent(job, event) {
    if (event.type === 'sides-measured') return deriveFrom(job, event)
    if (event.type !== 'probed' && event.type !== 'placement-tried') return
    checkEvent(event, placementEventSchemas[event.type])
    await announceModel(job)
  },
  onEnd: announceModel,
})
