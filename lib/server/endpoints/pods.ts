import { jobQuerySchema, listJobs as listLedgerJobs } from '@/lib/ledger/job-history'
import * as machines from '@/lib/ledger/machines'
import * as jobs from '@/lib/supervisor/jobs'
import * as pods from '@/lib/supervisor/pods'
import { defineEndpoint, idInput, noInput } from '../endpoint'

// No endpoint adds or changes a pod: its settings are commands, which come only from the shell and the project file.

export const listPods = defineEndpoint({
  route: 'GET /api/pods',
  summary: 'The pods that jobs can be sent to, with the length of each queue',
  input: noInput,
  handler: async () => ({ pods: await pods.listPods() }),
})

export const checkPod = defineEndpoint({
  route: 'POST /api/pods/{id}/check',
  summary: "Queue a job on the pod of this name that takes a machine's fingerprint, and probes its GPU",
  input: idInput,
  handler: async ({ id }) => ({ jobId: (await jobs.submitJob({ kind: 'check', spec: {}, target: id })).id }),
})

export const listMachines = defineEndpoint({
  route: 'GET /api/machines',
  summary: 'The machines that jobs ran on, with probes, noise floors and flags, and the spread within each GPU model',
  input: noInput,
  handler: () => machines.listMachines(),
})

export const getMachine = defineEndpoint({
  route: 'GET /api/machines/{id}',
  summary: 'One boot of one machine, by its fingerprint',
  input: idInput,
  handler: ({ id }) => machines.getMachine(id),
})

export const listJobs = defineEndpoint({
  route: 'GET /api/jobs',
  summary: 'The queue and the history: `{ jobs, total }`',
  input: jobQuerySchema,
  handler: (query) => listLedgerJobs(query),
})

export const resumeJob = defineEndpoint({
  route: 'POST /api/jobs/{id}/resume',
  summary: 'Fetch the rest of an interrupted job from its pod',
  input: idInput,
  handler: ({ id }) => jobs.resumeJob(id),
})
