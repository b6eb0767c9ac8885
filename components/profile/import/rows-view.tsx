import { parseAsInteger, useQueryState } from 'nuqs'
import type { ReactNode } from 'react'
import { Badge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Conclusion, Prose } from '@/components/ui/page'
import { nameColumn, numberColumn, Table, TablePanel, textColumn, wideColumn } from '@/components/ui/table'
import { Swatch } from '@/components/ui/time-kinds'
import { formatCount, formatMs, formatNumber, formatSeconds, MISSING, plural } from '@/lib/core/format'
import type { LadderRow, LapTotal } from '@/lib/profile/profile'
import { usePaged } from './use-paged'

const isMainView = (lap: LapTotal): boolean => !lap.onDevice && !lap.secondView

/** The fit's time that no bucket names. Unknown unless the row has the buckets of its training loop. */
function unlappedMs({ fitS, laps }: LadderRow): number | undefined {
  const buckets = laps.filter((lap) => lap.path.length === 2 && isMainView(lap))
  if (fitS === undefined || buckets.every(({ path }) => path[0] === 'ingest')) return undefined
  return fitS * 1000 - buckets.reduce((total, { totalMs }) => total + totalMs, 0)
}

function LapsOfRow({ laps, conclusion }: { laps: LapTotal[]; conclusion: string }): ReactNode {
  const nameCell = ({ path, role }: LapTotal): ReactNode => (
    <span className="flex items-center gap-1.5" style={{ paddingLeft: 14 * (path.length - 1) }}>
      <Swatch kind={role} /> <code>{path.at(-1)}</code>
    </span>
  )
  return (
    <>
      <Prose text={conclusion} />
      <Table<LapTotal>
        label="Laps of the row"
        rows={[...laps.filter(isMainView), ...laps.filter((lap) => !isMainView(lap))].filter(
          ({ totalMs }) => totalMs > 0,
        )}
        columns={[
          wideColumn('Lap', nameCell),
          textColumn('Kind', (lap) => (lap.onDevice ? 'device' : lap.secondView ? 'second view' : lap.role)),
          numberColumn('Time', ({ totalMs }) => formatMs(totalMs)),
        ]}
      />
    </>
  )
}

interface RowsViewProps {
  runId: string
  ladder: LadderRow[]
  conclude: (laps: LapTotal[]) => string
}

export function RowsView({ runId, ladder, conclude }: RowsViewProps): ReactNode {
  const [line, setLine] = useQueryState('line', parseAsInteger)
  const settings = [...new Set(ladder.flatMap(({ workload }) => Object.keys(workload)))]
  const varying = settings.filter((name) => ladder.some(({ workload }) => workload[name] !== ladder[0].workload[name]))
  const describe = ({ workload }: LadderRow): string =>
    (varying.length > 0 ? varying : settings)
      .flatMap((name) => (name in workload ? `${name} ${workload[name]}` : []))
      .join(', ')
  const { rows, controls } = usePaged(ladder, (row) => `${row.variant} ${row.status} ${describe(row)}`)
  const metrics = [...new Set(ladder.flatMap((row) => Object.keys(row.metrics)))]
  const opened = ladder.find((row) => row.line === line && row.laps.length > 0)
  const variants = new Set(ladder.map(({ variant }) => variant)).size
  const finished = ladder.filter(({ status }) => status === 'ok').length

  const actions = (
    <>
      {controls}
      <ButtonLink href={`/frontier?source=${runId}`}>Cost curves</ButtonLink>
    </>
  )
  const lapsCell = (row: LadderRow): ReactNode =>
    row.laps.length === 0 ? (
      MISSING
    ) : (
      <button type="button" className="link" onClick={() => void setLine(row.line)}>
        Laps
      </button>
    )
  return (
    <>
      <Conclusion>
        {`${plural(ladder.length, 'fit')} of ${plural(variants, 'variant')}: ${formatCount(finished)} finished, and ${formatCount(ladder.filter(({ laps }) => laps.length > 0).length)} have laps.`}
      </Conclusion>
      <TablePanel<LadderRow>
        isList
        title="Result rows"
        hint="Laps are rounded and may include a warm-up, so a small negative gap is normal"
        actions={actions}
        rows={rows}
        rowKey={(row) => row.line}
        columns={[
          numberColumn('Line', (row) => row.line),
          nameColumn('Variant', ({ variant }) => <code>{variant}</code>),
          wideColumn('Data', (row) => <span title={describe(row)}>{describe(row)}</span>, 'text-muted'),
          numberColumn('Rounds', ({ rounds }) => formatCount(rounds)),
          numberColumn('Fit', ({ status, fitS }) =>
            status === 'ok' ? formatSeconds(fitS) : <Badge tone="warn">{status}</Badge>,
          ),
          numberColumn('Ingest', ({ ingestS }) => formatSeconds(ingestS)),
          numberColumn('Gap', (row) => formatMs(unlappedMs(row))),
          ...metrics.map((name) => numberColumn<LadderRow>(name, (row) => formatNumber(row.metrics[name], 4))),
          textColumn('Detail', lapsCell),
        ]}
      />
      {opened && (
        <Dialog open onOpenChange={() => void setLine(null)} title={`Line ${opened.line}: ${opened.variant}`}>
          <LapsOfRow laps={opened.laps} conclusion={conclude(opened.laps)} />
        </Dialog>
      )}
    </>
  )
}
