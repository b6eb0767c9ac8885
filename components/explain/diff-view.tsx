import type { ReactNode } from 'react'
import { Conclusion } from '@/components/ui/page'
import { Notice } from '@/components/ui/states'
import { barColumn, numberColumn, TablePanel, wideColumn, type Column } from '@/components/ui/table'
import { TIME_KINDS } from '@/components/ui/time-kinds'
import { WithCode } from '@/components/ui/with-code'
import { formatMs, formatPercent, signed } from '@/lib/core/format'
import { largestChanges } from '@/lib/explain/diff'
import type { Change, Diff, DiffRow } from '@/lib/explain/diff-schema'
import { kernelLabel, shorten } from '@/lib/explain/lap-names'
import { KindHeader, PlainBar, timeOf } from './bars'

const MAX_ROWS = 25

type Named = Change & Partial<DiffRow> & { name: string; title?: string }

function Delta({ ms }: { ms: number | undefined }): ReactNode {
  return ms && Math.abs(ms) >= 1e-6 ? signed(ms, formatMs) : <span className="text-muted">·</span>
}

function changeColumns(header: string, rows: Named[], compares: Diff['compares']): Column<Named>[] {
  const [before, after, format] =
    compares === 'time'
      ? (['beforeMs', 'afterMs', formatMs] as const)
      : (['beforeShare', 'afterShare', formatPercent] as const)
  const change = (row: Named): number => row[after] - row[before]
  const reach = Math.max(...rows.map((row) => Math.abs(change(row))))
  const [down, up] = compares === 'time' ? ['bg-good', 'bg-bad'] : ['bg-host', 'bg-host']
  return [
    wideColumn(header, ({ name, title }) => <span title={title}>{name}</span>),
    numberColumn('Before', (row) => format(row[before])),
    numberColumn('After', (row) => format(row[after])),
    numberColumn('Change', (row) => signed(change(row), format), 'font-medium'),
    barColumn(
      <span className="block text-center">less · more</span>,
      (row) => (
        <span className="grid grid-cols-2">
          <span className="flex justify-end border-r border-line-strong py-1">
            <PlainBar value={Math.max(0, -change(row))} whole={reach} className={`h-2.5 ${down}`} />
          </span>
          <span className="py-1">
            <PlainBar value={Math.max(0, change(row))} whole={reach} className={`h-2.5 ${up}`} />
          </span>
        </span>
      ),
      'min-w-28',
    ),
  ]
}

const SPLIT_COLUMNS: Column<Named>[] = [
  ...TIME_KINDS.map((kind): Column<Named> =>
    numberColumn(<KindHeader kind={kind} />, ({ split }) => <Delta ms={split && timeOf(split, kind)} />),
  ),
  numberColumn('GPU work', ({ deviceDeltaMs }) => <Delta ms={deviceDeltaMs} />),
]

export function DiffView({ diff }: { diff: Diff }): ReactNode {
  const { compares, beforeMs, afterMs, deltaMs } = diff
  const laps: Named[] = largestChanges(
    diff.rows.map((row) => ({
      ...row,
      name: row.path.slice(-3).map(shorten).join(' / '),
      title: row.path.join(' / '),
    })),
    MAX_ROWS,
  )
  const kernels: Named[] = largestChanges(
    diff.kernels.map((kernel) => ({ ...kernel, name: kernelLabel(kernel.name), title: kernel.name })),
    MAX_ROWS,
  )
  const isTime = compares === 'time'
  const sum = `The rows add up to ${signed(deltaMs, formatMs)}: ${formatMs(beforeMs)} before, ${formatMs(afterMs)} after`
  return (
    <>
      <Conclusion>{diff.conclusion}</Conclusion>
      {diff.notes.length > 0 && (
        <Notice tone={isTime ? 'neutral' : 'warn'}>
          <WithCode text={diff.notes.join('\n')} />
        </Notice>
      )}
      <TablePanel
        title="Laps"
        hint={isTime ? sum : "Shares of each run's own wall time"}
        label="Changes by lap"
        rows={laps}
        columns={[...changeColumns("Lap's own time", laps, compares), ...(isTime ? SPLIT_COLUMNS : [])]}
      />
      {kernels.length > 0 && (
        <TablePanel
          title="Kernels"
          hint="They run on the GPU beside the laps, and are no part of the sum"
          label="Changes by kernel"
          rows={kernels}
          columns={changeColumns('Kernel', kernels, compares)}
        />
      )}
    </>
  )
}
