import type { Command } from 'commander'
import * as z from 'zod'
import { formatDate, MISSING } from '@/lib/core/format'
import { addFitOptions } from '@/lib/engine/cli/fit-options'
import { assertDone } from '@/lib/platform/jobs/queue'
import { addDeletion, fromOperation } from '@/lib/platform/operations/command'
import { perform } from '@/lib/platform/operations/operation'
import { printResult } from '@/lib/platform/terminal/output'
import { addSchemaOptions } from '@/lib/platform/terminal/schema-options'
import { renderTable } from '@/lib/platform/terminal/table'
import { watchJob, watchJobs } from '@/lib/platform/terminal/watch-job'
import { launchMeasurement, measuringSchema, runPlacements } from '../operations/engine'
import { deleteModel, listModels } from '../operations/models'
import type { ListedModel } from '../records'
import { reportPlacements } from '../report'
import { getModel, modelIdOfJob } from '../store/models'
import { reportTrials } from './stored-model'
import { describeReport } from './text'

const runFlagsSchema = runPlacements.input.pick({ repeats: true, pod: true }).extend({
  move: z
    .array(z.string())
    .optional()
    .describe("run only the placement that NODE=SIDE leads to from today's; repeatable"),
})

function describeModels(models: ListedModel[]): string {
  if (models.length === 0) return 'No models.'
  return renderTable(models, [
    { header: 'id', cell: ({ id }) => id },
    { header: 'name', cell: ({ name }) => name },
    { header: 'nodes', align: 'right', cell: ({ nodes }) => String(nodes) },
    { header: 'free', align: 'right', cell: ({ freeNodes }) => String(freeNodes) },
    { header: 'pod', cell: ({ pod }) => pod?.gpu ?? pod?.cpu ?? MISSING },
    { header: 'added', cell: ({ createdAt }) => formatDate(createdAt) },
  ])
}

async function reportMeasured(jobId: string, sweep?: boolean): Promise<{ fields: object; text: string }> {
  const { id, model } = await getModel((await modelIdOfJob(jobId)) ?? jobId)
  const report = reportPlacements(model)
  const tried = sweep ? await reportTrials(id) : undefined
  const parts = [
    describeReport({ ...report, placements: report.placements.slice(0, 10) }),
    tried?.text,
    `Stored as model ${id}.`,
  ]
  return { fields: { modelId: id, ...report, ...tried?.fields }, text: parts.filter(Boolean).join('\n\n') }
}

function defineMeasure(command: Command): void {
  const readWorkload = addFitOptions(command)
  const readLaunch = addSchemaOptions(command, measuringSchema)
  command
    .description("probe the pod, fit on the host, on the device and on both, and derive the engine's model")
    .action(async () => {
      const request = { ...(await readWorkload()), ...readLaunch() }
      const jobs = await watchJobs((await launchMeasurement(request)).map(({ id }) => id))
      for (const job of jobs) assertDone(job)
      const parts = await Promise.all(jobs.map(({ id }) => reportMeasured(id, request.sweep)))
      const document = parts.length === 1 ? parts[0].fields : { models: parts.map(({ fields }) => fields) }
      printResult(document, () => parts.map(({ text }) => text).join('\n\n'))
    })
}

function defineRun(command: Command): void {
  const readLaunch = addSchemaOptions(command, runFlagsSchema)
  command
    .description("run all placements of the engine's model, and compare measured with predicted")
    .action(async (id: string) => {
      const { move, ...launch } = readLaunch()
      assertDone(await watchJob((await perform(runPlacements, { id, moves: move, ...launch })).jobId))
      const { fields, text } = await reportTrials(id)
      printResult({ modelId: id, ...fields }, () => text)
    })
}

export function define(command: Command): void {
  fromOperation(command.description('list, measure, run or delete placement models'), listModels, {
    document: ({ models }) => ({ models }),
    text: ({ models }) => describeModels(models),
  })
  defineMeasure(command.command('measure'))
  defineRun(command.command('run <id>'))
  addDeletion(command, deleteModel, 'model', 'delete models that nothing cites')
}
