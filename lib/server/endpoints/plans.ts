import { buffer } from 'node:stream/consumers'
import { z } from 'zod'
import { InputError } from '@/lib/input-error'
import { isLargeRun } from '@/lib/ledger/explanations'
import { getModel } from '@/lib/ledger/models'
import { graphOfModel, graphOfRun } from '@/lib/ledger/plan-sources'
import * as plans from '@/lib/ledger/plans'
import { podChoiceSchema } from '@/lib/pods/config'
import { passesSchema } from '@/lib/runner/plan/spec'
import { measureGraph } from '@/lib/supervisor/plans'
import { compileGraph } from '@/lib/sync/graph'
import { graphSchema, strategySchema, type GraphFile } from '@/lib/sync/graph-schema'
import { applyEdits, editsSchema } from '@/lib/sync/moves'
import { planGraph } from '@/lib/sync/plan'
import { reportPlan } from '@/lib/sync/report'
import { DEFAULT_ROUNDS, placementChoiceSchema } from '@/lib/sync/sources/placement'
import { decodeText } from '@/lib/text/decode'
import { MAX_DOCUMENT_BYTES, parseDocument } from '@/lib/text/document'
import { bodyChunks, defineEndpoint, idInput, noInput } from '../endpoint'

/** Reading or planning this much takes about as long as starting a process for it. */
const LARGE_GRAPH_TASKS = 20_000
const LARGE_GRAPH_BYTES = 2e6

const isLargeGraph = async (id: string): Promise<boolean> => (await plans.getGraph(id)).tasks > LARGE_GRAPH_TASKS

const newPlanSchema = z.strictObject({
  graph: graphSchema.optional(),
  runId: z.string().optional().describe('Take the graph from the device work of this run.'),
  modelId: z.string().optional().describe('Take the graph from a placement of this model.'),
  planId: z.string().optional().describe('Start from this stored graph.'),
  name: graphSchema.shape.name,
  ...placementChoiceSchema.shape,
  ...editsSchema.shape,
})

async function sourceGraph(input: z.output<typeof newPlanSchema>): Promise<GraphFile> {
  const { graph, runId, modelId, planId } = input
  if ([graph, runId, modelId, planId].filter((source) => source !== undefined).length === 1) {
    if (graph) return graph
    if (runId) return graphOfRun(runId)
    if (modelId) return graphOfModel(modelId, input)
    if (planId) return plans.getGraphFile(planId)
  }
  throw new InputError('Give one of graph, runId, modelId and planId.')
}

export const listPlans = defineEndpoint({
  route: 'GET /api/plans',
  summary: 'List the stored task graphs: `{ plans }`',
  input: noInput,
  handler: async () => ({ plans: await plans.listGraphs() }),
})

export const createPlan = defineEndpoint({
  route: 'POST /api/plans',
  summary: 'Store a task graph: as given, from a run, from a placement, or from a stored one with changes',
  input: newPlanSchema,
  async isHeavy({ graph, runId, modelId, planId, rounds = DEFAULT_ROUNDS }) {
    if (runId) return isLargeRun(runId)
    if (planId) return isLargeGraph(planId)
    const tasks = modelId ? (await getModel(modelId)).model.nodes.length * rounds : (graph?.tasks.length ?? 0)
    return tasks > LARGE_GRAPH_TASKS
  },
  handler: async (input) => {
    const file = applyEdits(await sourceGraph(input), input)
    return plans.saveGraph({ ...file, name: input.name ?? file.name }, { runId: input.runId, modelId: input.modelId })
  },
})

export const uploadPlan = defineEndpoint({
  route: 'POST /api/plans/upload',
  summary: 'Store the task graph in a JSON or YAML file',
  input: z.object({ name: graphSchema.shape.name.unwrap() }),
  upload: true,
  isHeavy: (_, { headers }) => Number(headers.get('content-length') ?? Infinity) > LARGE_GRAPH_BYTES,
  handler: async ({ name }, request) => {
    const text = decodeText(await buffer(bodyChunks(request, MAX_DOCUMENT_BYTES)), name)
    return plans.saveGraph({ name, ...parseDocument(text, graphSchema, name) })
  },
})

export const getPlan = defineEndpoint({
  route: 'GET /api/plans/{id}',
  summary: 'A stored task graph’s record, with the latencies measured for it',
  input: idInput,
  handler: ({ id }) => plans.getGraph(id),
})

export const getPlanGraph = defineEndpoint({
  route: 'GET /api/plans/{id}/graph',
  summary: 'A stored task graph, as `lapbook plan` reads it',
  input: idInput,
  output: graphSchema,
  handler: ({ id }) => plans.getGraphFile(id),
})

export const reportStoredPlan = defineEndpoint({
  route: 'POST /api/plans/{id}/report',
  summary: 'Plan a stored graph, as `lapbook plan --json` does; nothing is stored',
  input: z.strictObject({ ...idInput.shape, strategy: strategySchema.default('budgeted'), ...editsSchema.shape }),
  isHeavy: ({ id }) => isLargeGraph(id),
  handler: async ({ id, strategy, ...edits }) => {
    const graph = compileGraph(applyEdits(await plans.getGraphFile(id), edits))
    return reportPlan(graph, planGraph(graph, strategy))
  },
})

export const measurePlan = defineEndpoint({
  route: 'POST /api/plans/{id}/measure',
  summary: 'Run a stored graph on a GPU under each strategy: `{ jobId }`',
  input: idInput.extend({ passes: passesSchema, pod: podChoiceSchema }),
  handler: async ({ id, passes, pod }) => ({
    jobId: (await measureGraph(await plans.getGraphFile(id), passes, pod)).id,
  }),
})

export const deletePlan = defineEndpoint({
  route: 'DELETE /api/plans/{id}',
  summary: 'Delete a task graph that has never been measured',
  input: idInput,
  handler: ({ id }) => plans.deleteGraph(id),
})
