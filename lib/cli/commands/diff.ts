import type { Command } from 'commander'
import { largestChanges, type Change, type Diff } from '@/lib/analysis/diff'
import { kernelLabel } from '@/lib/analysis/lap-names'
import { skipRoundsSchema } from '@/lib/analysis/options'
import { formatMs, formatPercent, signed } from '@/lib/format'
import { diffRuns } from '@/lib/ledger/explanations'
import { printResult } from '../output'
import { addSchemaOptions } from '../schema-options'
import { runIdOfSource } from '../source'
import { renderTable } from '../table'

const MAX_ROWS = 20

type Named = Change & { name: string }

function describeChanges(header: string, changes: Named[], compares: Diff['compares']): string {
  const cells = ({ beforeMs, afterMs, deltaMs, beforeShare, afterShare }: Change): string[] =>
    compares === 'time'
      ? [formatMs(beforeMs), formatMs(afterMs), signed(deltaMs, formatMs)]
      : [formatPercent(beforeShare), formatPercent(afterShare), signed(afterShare - beforeShare, formatPercent)]
  return renderTable(largestChanges(changes, MAX_ROWS), [
    { header, cell: ({ name }) => (name.length > 60 ? `…${name.slice(-59)}` : name) },
    ...['before', 'after', 'change'].map((title, index) => ({
      header: title,
      cell: (change: Named) => cells(change)[index],
      align: 'right' as const,
    })),
  ])
}

function describe({ conclusion, notes, rows, kernels, compares }: Diff): string {
  const laps = rows.map((row) => ({ ...row, name: row.path.join('/') }))
  const labelled = kernels.map((kernel) => ({ ...kernel, name: kernelLabel(kernel.name) }))
  const tables = [describeChanges("lap's own time", laps, compares)]
  if (kernels.length > 0) tables.push(describeChanges('kernel', labelled, compares))
  return [[conclusion, ...notes].join('\n'), ...tables].join('\n\n')
}

export function define(command: Command): void {
  const readOptions = addSchemaOptions(command, skipRoundsSchema)
  command
    .description('show which laps account for the change in wall time from one run to another')
    .argument('<before>', "a run's id, or a file to import")
    .argument('<after>', 'the same')
    .action(async (before: string, after: string) => {
      const options = readOptions()
      const result = await diffRuns(await runIdOfSource(before), await runIdOfSource(after), options)
      printResult(result, () => describe(result))
    })
}
