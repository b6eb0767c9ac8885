import { deleteRun as deleteFromLedger } from '@/lib/ledger/delete-run'
import { runQuerySchema } from '@/lib/ledger/run-query'
import * as runs from '@/lib/ledger/runs'
import { defineEndpoint, idInput } from '../endpoint'

export const listRuns = defineEndpoint({
  route: 'GET /api/runs',
  summary: 'List runs: `{ runs, total, kinds }`',
  input: runQuerySchema,
  handler: (query) => runs.listRuns(query),
})

export const getRun = defineEndpoint({
  route: 'GET /api/runs/{id}',
  summary: 'A run, with its pod',
  input: idInput,
  isShared: true,
  handler: ({ id }) => runs.getRun(id),
})

export const deleteRun = defineEndpoint({
  route: 'DELETE /api/runs/{id}',
  summary: 'Delete a run that has ended and that nothing cites',
  input: idInput,
  handler: ({ id }) => deleteFromLedger(id),
})
