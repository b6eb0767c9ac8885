import * as z from 'zod'
import { inField } from '@/lib/core/faults'
import { fileNameOf } from '@/lib/core/file-name'
import { submitJob } from '@/lib/platform/jobs/queue'
import { runIdsOfJob } from '@/lib/platform/jobs/store/jobs'
import { getRun } from '@/lib/platform/ledger/runs'
import { defineOperation, idInput } from '@/lib/platform/operations/operation'
import { podChoiceSchema } from '@/lib/platform/pods/config'
import { tableOptionsSchema } from '../data/options'
import { describeData, fitSpecSchema, type FitSpecInput } from '../fit-spec'
import { fitRecordSchema, roundPointSchema } from '../report'
import { describeStart, launchOf, startOf } from '../store/earlier-fit'
import * as fits from '../store/fits'
import { getUpload, uploadPath } from '../store/uploads'
import { requestedDataSchema, requestOfData, resolveData } from './request'

const MAX_NOTES_LENGTH = 1000

export async function queueFit(spec: FitSpecInput, pod?: string): Promise<{ runId: string; jobId: string }> {
  const { id: jobId } = await submitJob({ kind: 'fit', spec, target: pod })
  return { runId: (await runIdsOfJob(jobId))[0], jobId }
}

export const launchFit = defineOperation({
  route: 'POST /api/fits',
  summary: 'Queue a fit',
  input: fitSpecSchema.pick({ name: true, settings: true, repeats: true }).extend({
    data: requestedDataSchema,
    startFromRun: z.string().optional().describe('a run whose model is trained further'),
    startLikeRun: z.string().optional().describe('or a run that went on from a model, which this one does too'),
    pod: podChoiceSchema,
  }),
  output: z.object({ jobId: z.string(), runId: z.string() }),
  async handler({ data, startFromRun, startLikeRun, pod, ...fields }) {
    const sameStart =
      startLikeRun === undefined ? undefined : await inField('startLikeRun', () => startOf(startLikeRun))
    const startFrom = startFromRun === undefined ? sameStart : { file: await fits.modelFileOf(startFromRun) }
    return queueFit({ ...fields, data: await resolveData(data), startFrom }, pod)
  },
})

export const getFit = defineOperation({
  route: 'GET /api/runs/{id}/fit',
  summary: "A fit's data, settings, report and rounds; past 1,000 rounds, the slowest of each stretch",
  input: idInput,
  output: fitRecordSchema.extend({
    rounds: z.object({ count: z.int(), medianMs: z.number().nullable(), points: z.array(roundPointSchema) }),
  }),
  isShared: true,
  handler: async ({ id }) => ({ ...(await fits.getFit(id)), rounds: await fits.roundsOf(id) }),
})

export const getFitRequest = defineOperation({
  route: 'GET /api/runs/{id}/fit-request',
  summary: 'What to ask for, to repeat a fit',
  input: idInput,
  output: fitRecordSchema.pick({ settings: true, hasModel: true }).extend({
    name: z.string().optional().describe('absent where it was named after its data'),
    data: requestedDataSchema.optional().describe('absent where its table is gone'),
    dataName: z.string(),
    startedFrom: z.string().optional().describe('the model that it went on from, which `startLikeRun` gives again'),
    pod: z.string().optional(),
    error: z.string().optional().describe('why it failed'),
  }),
  async handler({ id }) {
    const [{ name, status, error }, { settings, hasModel, ...fit }, launch] = [
      await getRun(id),
      await fits.getFit(id),
      await launchOf(id),
    ]
    const data = launch?.data ?? fit.data
    const dataName = describeData(data)
    return {
      settings,
      hasModel,
      name: name === dataName ? undefined : name,
      data: await requestOfData(data, launch && id),
      dataName,
      startedFrom: launch?.startFrom && (await describeStart(launch.startFrom)),
      pod: launch?.pod,
      error: (status === 'failed' && error) || undefined,
    }
  },
})

export const downloadModel = defineOperation({
  route: 'GET /api/runs/{id}/model',
  summary: "A fit's model, in XGBoost's JSON format",
  input: idInput,
  output: { contentType: 'application/json' },
  handler: async ({ id }) => ({
    name: fileNameOf((await getRun(id)).name, '-model.json'),
    body: await fits.modelJsonOf(id),
  }),
})

export const downloadPredictions = defineOperation({
  route: 'GET /api/runs/{id}/predictions',
  summary: "A fit's predictions for an uploaded table, as CSV; the Lapbook-Notes header has the reader's remarks",
  input: tableOptionsSchema
    .pick({ ignore: true, header: true, separator: true, decimal: true })
    .extend({ ...idInput.shape, uploadId: z.string() }),
  output: { contentType: 'text/csv' },
  isNative: true,
  async handler({ id, uploadId, ...options }) {
    const { asCsv, predictTable } = await import('../model/predict-table')
    const upload = await getUpload(uploadId)
    const table = { ...options, path: uploadPath(upload), name: upload.name }
    const result = await predictTable(await fits.modelFileOf(id), table)
    return {
      name: fileNameOf(upload.name, '-predictions.csv'),
      body: Buffer.concat(Array.from(asCsv(result), (lines) => Buffer.from(lines))),
      headers: {
        'lapbook-notes': encodeURIComponent([...result.notes.join('\n')].slice(0, MAX_NOTES_LENGTH).join('')),
      },
    }
  },
})
