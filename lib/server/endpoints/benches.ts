import { z } from 'zod'
import { benchMarkdown } from '@/lib/bench/markdown'
import { findJob } from '@/lib/ledger/jobs'
import { podChoiceSchema as pod } from '@/lib/pods/config'
import { ladderRequestSchema } from '@/lib/runner/bench/request'
import { metricOf } from '@/lib/bench/workload'
import * as benches from '@/lib/ledger/benches'
import { compareResults, comparisonOptionsSchema, listResultRuns } from '@/lib/ledger/comparisons'
import * as frontiers from '@/lib/ledger/frontiers'
import { loadProject } from '@/lib/project'
import * as launches from '@/lib/supervisor/benches'
import { fanOutSchema } from '@/lib/supervisor/fan-out'

import { requestedBenchSchema, resolveBench } from '../bench-request'
import { defineEndpoint, download, idInput, noInput } from '../endpoint'
import { requestedDataSchema, resolveData } from '../fit-request'

export const launchBench = defineEndpoint({
  route: 'POST /api/benches',
  summary: "Queue a bench of the engine or of a named workload. Its id is also its job's",
  input: requestedBenchSchema.extend({ pod }),
  output: idInput,
  handler: async ({ pod: target, ...request }) => launches.launchBench(await resolveBench(request), { target }),
})

export const listBenches = defineEndpoint({
  route: 'GET /api/benches',
  summary: 'List benches, newest first: `{ benches, total }`',
  input: benches.benchQuerySchema,
  handler: (query) => benches.listBenches(query),
})

export const getBench = defineEndpoint({
  route: 'GET /api/benches/{id}',
  summary: 'A bench with its design, samples, gates and laps; `verdict` is null until it ends',
  input: idInput,
  // One that came in a ledger's export has no job, pod or profiled runs here.
  handler: async ({ id }) => ({ ...(await benches.getBench(id)), hasJob: (await findJob(id)) !== null }),
})

export const getBenchMarkdown = defineEndpoint({
  route: 'GET /api/benches/{id}/markdown',
  summary: 'A bench as Markdown, for a pull request',
  input: idInput,
  handler: async ({ id }) =>
    download(benchMarkdown(await benches.getBench(id)), `${id}.md`, 'text/markdown; charset=utf-8'),
})

export const deleteBench = defineEndpoint({
  route: 'DELETE /api/benches/{id}',
  summary: 'Delete a bench that has ended and that nothing cites',
  input: idInput,
  handler: ({ id }) => benches.deleteBench(id),
})

export const listWorkloads = defineEndpoint({
  route: 'GET /api/workloads',
  summary: 'The workloads that the project file names',
  input: noInput,
  async handler() {
    const workloads = Object.entries((await loadProject())?.workloads ?? {})
    return {
      workloads: workloads.map(([name, { description, metric }]) => ({ name, description, metric: metricOf(metric) })),
    }
  },
})

export const listResults = defineEndpoint({
  route: 'GET /api/results',
  summary: 'The imported runs that hold benchmark results',
  input: noInput,
  handler: async () => ({ runs: await listResultRuns() }),
})

export const compare = defineEndpoint({
  route: 'GET /api/results/comparison',
  summary: "Compare imported benchmark results, unpaired; without `after`, a file's other benchmarks against its first",
  input: comparisonOptionsSchema.extend({ before: z.string(), after: z.string().optional() }),
  handler: ({ before, after = before, ...options }) => compareResults(before, after, options),
})

export const launchLadder = defineEndpoint({
  route: 'POST /api/ladders',
  summary: "Queue a ladder of fits: one, or fanned out, several. The id of each is also its job's",
  input: ladderRequestSchema.extend({ data: requestedDataSchema, pod, fanOut: fanOutSchema }),
  output: z.object({ ids: z.array(z.string()) }),
  handler: async ({ data, pod: target, fanOut, ...request }) =>
    launches.launchLadder({ ...request, data: await resolveData(data) }, { target, fanOut }),
})

export const listLadders = defineEndpoint({
  route: 'GET /api/ladders',
  summary: 'The newest launched ladders and imported files of result rows',
  input: noInput,
  handler: async () => ({ ladders: await frontiers.listLadders() }),
})

export const getFrontier = defineEndpoint({
  route: 'GET /api/frontier',
  summary: "Each variant's fixed and per-round cost, and the crossovers",
  input: z.object({ source: z.array(z.string()).min(1).max(200).describe('ids of ladders, fits or imported rows') }),
  handler: ({ source }) => frontiers.frontierOf(source),
})
