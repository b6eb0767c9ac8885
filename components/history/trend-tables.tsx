import { useState, type ReactNode } from 'react'
import { VerdictBadge } from '@/components/bench/verdict-badge'
import { Badge } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import { numberColumn, Pager, TablePanel, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { formatChange, formatInterval } from '@/lib/bench/wording'
import { formatDate } from '@/lib/core/format'
import { shortHash } from '@/lib/history/spec'
import type { ChangePoint, Point, Trend, TrendLever } from '@/lib/history/trend/schema'
import { describeLever, rangeOf } from '@/lib/history/trend/wording'

const PAGE_SIZE = 20
const LINK = 'text-accent hover:underline'

/** Newest first, a page at a time; nothing for an empty list. */
function Newest<Row>({ title, rows, columns }: { title: string; rows: Row[]; columns: Column<Row>[] }): ReactNode {
  const [page, setPage] = useState(1)
  if (rows.length === 0) return null
  const pager = rows.length > PAGE_SIZE && (
    <Pager page={page} pageSize={PAGE_SIZE} total={rows.length} onPage={setPage} />
  )
  const shown = rows.toReversed().slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)
  return <TablePanel isList title={title} actions={pager} rows={shown} columns={columns} />
}

function Cause({ trend: { workload, metric, points }, change }: { trend: Trend; change: ChangePoint }): ReactNode {
  if (change.culprits.length > 0) {
    const text = change.culprits.map(({ commit, subject }) => `${shortHash(commit)} ${subject}`).join('; ')
    return (
      <Link href={`/histories/${change.culprits[0].historyId}`} className={LINK}>
        {text}
      </Link>
    )
  }
  const [first, last] = [points[change.at - 1].commit, points[change.at].commit]
  if (first === last) return 'No commit: both benches are of the same one'
  return (
    <Link
      href={`/histories/new?${new URLSearchParams({ workload, metric: metric.name, first, last })}`}
      className={LINK}
    >
      Find the commit
    </Link>
  )
}

export function TrendTables({ trend }: { trend: Trend }): ReactNode {
  const { points, changePoints, levers, decisions } = trend
  return (
    <>
      <Newest<ChangePoint>
        title="Where the speed changed"
        rows={changePoints}
        columns={[
          textColumn('Commits', (change) => <code>{rangeOf(points, change)}</code>),
          textColumn('Verdict', ({ verdict }) => <VerdictBadge verdict={verdict} />),
          wideColumn('Caused by', (change) => <Cause trend={trend} change={change} />),
          numberColumn('Change', ({ ratio }) => formatChange(ratio)),
          numberColumn('Interval', (change) => formatInterval(change), 'text-muted'),
        ]}
      />
      <Newest<TrendLever>
        title="Landed levers"
        rows={levers}
        columns={[
          wideColumn('Lever', ({ id, title }) => (
            <Link href={`/campaigns/levers/${id}`} className={LINK}>
              {title}
            </Link>
          )),
          textColumn('Now', (lever) => (
            <Badge tone={lever.isEroded ? 'warn' : lever.lostShare === null ? 'neutral' : 'good'}>
              {describeLever(lever)}
            </Badge>
          )),
          numberColumn('Its bench', ({ benchId, ratio }) => (
            <Link href={`/benches/${benchId}`} className={LINK}>
              {formatChange(ratio)}
            </Link>
          )),
        ]}
      />
      <Newest<Trend['decisions'][number]>
        title="Decisions"
        rows={decisions}
        columns={[
          textColumn('Number', ({ label }) => label),
          wideColumn('Title', ({ id, title }) => (
            <Link href={`/decisions/${id}`} className={LINK}>
              {title}
            </Link>
          )),
        ]}
      />
      <Newest<Point>
        title="Benches"
        rows={points}
        columns={[
          textColumn('Commit', ({ benchId, commit }) => (
            <Link href={`/benches/${benchId}`} className={LINK}>
              <code>{shortHash(commit)}</code>
            </Link>
          )),
          wideColumn('Subject', ({ subject }) => subject),
          numberColumn('Change', ({ ratio }) => formatChange(ratio)),
          numberColumn('Interval', (point) => formatInterval(point), 'text-muted'),
          textColumn('Machine', ({ machine }) => machine, 'max-w-56 truncate text-muted'),
          textColumn('Committed', ({ committedAt }) => formatDate(committedAt), 'text-muted'),
        ]}
      />
    </>
  )
}
