import type { Command } from 'commander'
import type { Verdict } from '@/lib/bench/report'
import { formatChange, formatInterval } from '@/lib/bench/wording'
import { formatSeconds, MISSING } from '@/lib/format'
import { compareResults, comparisonOptionsSchema, type Comparison } from '@/lib/ledger/comparisons'
import { failOn, failOnOption } from '../bench-output'
import { printResult } from '../output'
import { addSchemaOptions } from '../schema-options'
import { runIdOfSource } from '../source'
import { renderTable } from '../table'

function describeComparison({ sentence, rows, notes }: Comparison): string {
  const table = renderTable(rows, [
    { header: 'benchmark', cell: (row) => row.name },
    { header: 'before', cell: (row) => formatSeconds(row.before.meanS), align: 'right' },
    { header: 'after', cell: (row) => formatSeconds(row.after.meanS), align: 'right' },
    { header: 'change', cell: (row) => formatChange(row.ratio), align: 'right' },
    { header: 'median', cell: (row) => formatChange(row.medianRatio), align: 'right' },
    { header: 'interval', cell: (row) => (row.interval ? formatInterval(row.interval) : MISSING), align: 'right' },
    { header: 'verdict', cell: (row) => row.verdict },
  ])
  return [sentence, table, notes.join('\n')].join('\n\n')
}

export function define(command: Command): void {
  const readOptions = addSchemaOptions(command, comparisonOptionsSchema)
  command
    .description('compare results of hyperfine, Google Benchmark, pytest-benchmark or nvbench, unpaired')
    .argument('<before>', "a run's id or a result file")
    .argument('[after]', "another; without it, the file's other benchmarks against its first")
    .addOption(failOnOption())
    .action(async (before: string, after: string | undefined, flags: { failOn?: Verdict[] }) => {
      const options = readOptions()
      const beforeId = await runIdOfSource(before)
      const comparison = await compareResults(
        beforeId,
        after === undefined ? beforeId : await runIdOfSource(after),
        options,
      )
      printResult(comparison, () => describeComparison(comparison))
      for (const { verdict } of comparison.rows) failOn(verdict, flags.failOn)
    })
}
