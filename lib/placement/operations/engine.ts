import * as z from 'zod'
import { InputError } from '@/lib/core/errors'
import { requestedDataSchema, resolveData } from '@/lib/engine/operations/request'
import { NODES, type Placement } from '@/lib/engine/settings'
import { queuedSchema, type Job } from '@/lib/platform/jobs/job'
import { submitJob } from '@/lib/platform/jobs/queue'
import { defineOperation, idInput } from '@/lib/platform/operations/operation'
import { podChoiceSchema } from '@/lib/platform/pods/config'
import { fanOutSchema, submitSweep } from '@/lib/platform/pods/fan-out'
import { buildDag } from '../dag'
import { everyPlacement, nameOfModel, placementOf, placementsSpecSchema, type PlacementsSpec } from '../engine-jobs'
import { applyMoves, currentSides, movesSchema, sidesById } from '../sides'
import { getModel, modelIdOfJob } from '../store/models'

const kind = 'placements'
const { name, settings, repeats } = placementsSpecSchema.shape

/** All of a measurement but what it fits, which a shell and a request give in different ways. */
export const measuringSchema = z.object({
  repeats,
  pod: podChoiceSchema,
  name: name.describe("the model's name"),
  sweep: z.boolean().optional().describe('then run all 64 placements, to check the model'),
  fanOut: fanOutSchema,
})

/**
 * Probes the machine, fits on the host, on the device and on both, and stores the model that they give. Each part
 * of a sweep that fans out does so on its own node, and checks that model with its share of the placements.
 */
export async function launchMeasurement(
  request: z.output<typeof measuringSchema> & Pick<PlacementsSpec, 'data' | 'settings'>,
): Promise<Job[]> {
  const { sweep, pod, fanOut, ...spec } = request
  if (fanOut === 1) return [await submitJob({ kind, spec: { ...spec, placements: sweep ? 'all' : [] }, target: pod })]
  if (!sweep) throw new InputError('Only a sweep of all placements fans out.')
  const specOf = (name: string, placements: Placement[]): PlacementsSpec => ({ ...spec, name, placements })
  return submitSweep({ kind, name: nameOfModel(spec), items: everyPlacement(), specOf }, fanOut, pod)
}

export const measureModel = defineOperation({
  route: 'POST /api/models/measured',
  summary: "Queue a probe and fits on the host, on the device and on both, which give the engine's model",
  input: measuringSchema.extend({ data: requestedDataSchema, settings }),
  output: queuedSchema.extend({ jobIds: z.array(z.string()) }),
  async handler(request) {
    const jobs = await launchMeasurement({ ...request, data: await resolveData(request.data) })
    return { jobId: jobs[0].id, jobIds: jobs.map(({ id }) => id) }
  },
})

export const getMeasuredModel = defineOperation({
  route: 'GET /api/models/measured',
  summary: 'The id of the model that a job has measured, once there is one',
  input: queuedSchema,
  output: idInput.partial(),
  handler: async ({ jobId }) => ({ id: await modelIdOfJob(jobId) }),
})

export const runPlacements = defineOperation({
  route: 'POST /api/models/{id}/trials',
  summary: "Queue one placement of the engine's model, or without `moves`, all of them",
  input: idInput.extend({ moves: movesSchema.optional(), repeats, pod: podChoiceSchema }),
  output: queuedSchema,
  async handler({ id, moves, repeats, pod }) {
    const { model, workload } = await getModel(id)
    if (!workload)
      throw new InputError(`Model ${id} was not measured on the engine, so nothing can run its placements.`)
    let placements: PlacementsSpec['placements'] = 'all'
    if (moves) {
      const dag = buildDag(model)
      const sides = sidesById(dag, applyMoves(dag, currentSides(dag), moves))
      const absent = NODES.find((node) => !sides[node])
      if (absent) throw new InputError(`Model ${id} has no node called ${absent}, which the engine must place.`)
      placements = [placementOf((node) => sides[NODES[node]])]
    }
    return {
      jobId: (await submitJob({ kind, spec: { ...workload, modelId: id, repeats, placements }, target: pod })).id,
    }
  },
})
