import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { z } from 'zod'
import * as fits from '@/lib/ledger/fits'
import { runIdsOfJob } from '@/lib/ledger/jobs'
import { withScratch } from '@/lib/ledger/scratch'
import { getUpload, uploadPath } from '@/lib/ledger/uploads'
import { podChoiceSchema } from '@/lib/pods/config'
import { fitSpecSchema } from '@/lib/runner/fit-spec'
import { submitJob } from '@/lib/supervisor/jobs'
import { defineEndpoint, download, idInput } from '../endpoint'
import { requestedDataSchema, resolveData } from '../fit-request'
import { runCommand } from '../run-command'

const MAX_NOTES_LENGTH = 1000

export const launchFit = defineEndpoint({
  route: 'POST /api/fits',
  summary: 'Queue a fit',
  input: fitSpecSchema.pick({ name: true, settings: true, repeats: true }).extend({
    data: requestedDataSchema,
    startFromRun: z.string().optional().describe('a run whose model is trained further'),
    pod: podChoiceSchema,
  }),
  output: z.object({ jobId: z.string(), runId: z.string() }),
  async handler({ data, startFromRun, pod, ...fields }) {
    const startFrom = startFromRun === undefined ? undefined : { file: await fits.modelFileOf(startFromRun) }
    const job = await submitJob({
      kind: 'fit',
      spec: { ...fields, data: await resolveData(data), startFrom },
      target: pod,
    })
    const [runId] = await runIdsOfJob(job.id)
    return { jobId: job.id, runId }
  },
})

export const getFit = defineEndpoint({
  route: 'GET /api/runs/{id}/fit',
  summary: "A fit's data, settings, report and rounds; past 1,000 rounds, the slowest of each stretch",
  input: idInput,
  isShared: true,
  handler: async ({ id }) => ({ ...(await fits.getFit(id)), rounds: await fits.roundsOf(id) }),
})

export const downloadModel = defineEndpoint({
  route: 'GET /api/runs/{id}/model',
  summary: "A fit's model, in XGBoost's JSON format",
  input: idInput,
  handler: async ({ id }) => download(await fits.modelJsonOf(id), `${id}-model.json`, 'application/json'),
})

export const downloadPredictions = defineEndpoint({
  route: 'GET /api/runs/{id}/predictions',
  summary: "A fit's predictions for an uploaded table, as CSV; the Lapbook-Notes header has the reader's remarks",
  input: idInput.extend({ uploadId: z.string() }),
  async handler({ id, uploadId }, request) {
    const upload = await getUpload(uploadId)
    const model = await fits.modelFileOf(id)
    return withScratch(async (folder) => {
      const out = join(folder, 'predictions.csv')
      const flags = [`--data=${uploadPath(upload)}`, `--data-name=${upload.name}`, `--out=${out}`]
      const { notes } = await runCommand<{ notes: string[] }>(['predict', model, ...flags], request.signal)
      const response = download(await readFile(out), `${id}-predictions.csv`, 'text/csv')
      response.headers.set(
        'lapbook-notes',
        encodeURIComponent([...notes.join('\n')].slice(0, MAX_NOTES_LENGTH).join('')),
      )
      return response
    })
  },
})
