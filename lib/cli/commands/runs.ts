import type { Command } from 'commander'
import { formatDate, formatMs, MISSING, plural } from '@/lib/format'
import { deleteRun } from '@/lib/ledger/delete-run'
import { runQuerySchema } from '@/lib/ledger/run-query'
import { getRun, listRuns, type RunPage } from '@/lib/ledger/runs'
import { headlineMetric } from '@/lib/runner/describe-fit'
import { cancelJob, followJob } from '@/lib/supervisor/jobs'
import { reviveJobs } from '@/lib/supervisor/revive'
import { printResult } from '../output'
import { addSchemaOptions } from '../schema-options'
import { renderPage } from '../table'

function describePage({ runs, total }: RunPage): string {
  return renderPage(
    { rows: runs, total },
    ['run'],
    [
      { header: 'id', cell: (run) => run.id },
      { header: 'name', cell: (run) => run.name, maxWidth: 44 },
      { header: 'kind', cell: (run) => run.kind },
      { header: 'status', cell: (run) => run.status },
      { header: 'time', cell: (run) => formatMs(run.wallMs), align: 'right' },
      { header: 'metric', cell: (run) => (run.metrics ? headlineMetric(run.metrics) : MISSING) },
      { header: 'added', cell: (run) => formatDate(run.createdAt) },
    ],
  )
}

export function define(command: Command): void {
  const readQuery = addSchemaOptions(command, runQuerySchema)
  command.description('list, cancel or delete runs').action(async () => {
    await reviveJobs()
    const page = await listRuns(readQuery())
    printResult(page, () => describePage(page))
  })
  command
    .command('cancel <id>')
    .description('stop the job of a run, and keep its laps')
    .action(async (id: string) => {
      const { jobId } = await getRun(id)
      if (jobId) await followJob((await cancelJob(jobId)).id)
      const run = await getRun(id)
      printResult(run, () => `Run ${id} is ${run.status}.`)
    })
  command
    .command('delete <id...>')
    .description('delete runs that have ended and that nothing cites')
    .action(async (ids: string[]) => {
      for (const id of ids) await deleteRun(id)
      printResult({ deleted: ids }, () => `Deleted ${plural(ids.length, 'run')}.`)
    })
}
