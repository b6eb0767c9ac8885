import * as ledger from '@/lib/ledger/jobs'
import * as supervisor from '@/lib/supervisor/jobs'
import { defineEndpoint, idInput } from '../endpoint'

export const getJob = defineEndpoint({
  route: 'GET /api/jobs/{id}',
  summary: "A job's status and progress, with the ids of its runs",
  input: idInput,
  handler: async ({ id }) => ({ ...(await ledger.getJob(id)), runIds: await ledger.runIdsOfJob(id) }),
})

export const cancelJob = defineEndpoint({
  route: 'POST /api/jobs/{id}/cancel',
  summary: 'Stop a job and every process that it started; what it has measured is kept',
  input: idInput,
  handler: ({ id }) => supervisor.cancelJob(id),
})
