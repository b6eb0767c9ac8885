'use client'

import { Pin, Play } from 'lucide-react'
import { parseAsString, useQueryStates } from 'nuqs'
import type { ReactNode } from 'react'
import { useApi, useApiCreation } from '@/components/api/hooks'
import { Button } from '@/components/ui/button'
import { CopyButton } from '@/components/ui/copy-button'
import { CodeField, FieldRow, Select, SelectField } from '@/components/ui/form'
import { Link } from '@/components/ui/link'
import { Conclusion, Panel } from '@/components/ui/page'
import { Empty, Failed, LoadedPage, Notice } from '@/components/ui/states'
import { Form, FormError, Submit } from '@/components/ui/submit'
import { numberColumn, TablePanel, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { useFields } from '@/components/ui/use-fields'
import { formatChange, formatInterval } from '@/lib/bench/wording'
import { formatCount, formatDate, MISSING } from '@/lib/core/format'
import { shortHash } from '@/lib/history/spec'
import type { ListedTrend } from '@/lib/history/trend/schema'
import { trendMarkdown, unbridgedNote } from '@/lib/history/trend/wording'
import { TrendChart } from './trend-chart'
import { TrendTables } from './trend-tables'
import { WithWorkloads } from './with-workloads'

const QUERY = { workload: parseAsString, metric: parseAsString }

const hrefOf = ({ workload }: { workload: string }): string => `/trends?${new URLSearchParams({ workload })}`

const COLUMNS: Column<ListedTrend>[] = [
  wideColumn('Workload', (trend) => (
    <Link href={hrefOf(trend)} className="font-medium hover:text-accent">
      {trend.workload}
    </Link>
  )),
  textColumn('Reference', ({ reference }) => <code>{shortHash(reference.commit)}</code>),
  numberColumn('Benches', ({ benches }) => formatCount(benches)),
  numberColumn('Latest', ({ latest }) => formatChange(latest?.ratio)),
  numberColumn('Interval', ({ latest }) => (latest ? formatInterval(latest) : MISSING), 'text-muted'),
  textColumn('Committed', ({ latest }) => formatDate(latest?.committedAt), 'text-muted'),
]

function PinForm({ workloads }: { workloads: string[] }): ReactNode {
  const { texts, bind, draft } = useFields('trend/pin', { workload: workloads[0], revision: '' })
  const pin = useApiCreation('POST /api/trends/pins', hrefOf)
  return (
    <Panel
      title="Pin a reference"
      hint="the commit that later ones are timed against; pin a newer one to accept a change"
    >
      <Form draft={draft} leaves onSubmit={() => pin.mutateAsync(texts)}>
        <FieldRow>
          <SelectField label="Workload" hint="from lapbook.yaml" {...bind('workload')} options={workloads} />
          <CodeField label="Reference" hint="a branch, tag or commit" required {...bind('revision')} />
        </FieldRow>
        <FormError />
        <div>
          <Submit icon={Pin}>Pin it</Submit>
        </div>
      </Form>
    </Panel>
  )
}

function TrendsList(): ReactNode {
  return (
    <LoadedPage
      title="Trends"
      about="A trend follows a workload night after night, against one reference commit."
      query={useApi('GET /api/trends', {}, { live: ['trends', 'benches'] })}
    >
      {({ trends }) => (
        <>
          {trends.length > 0 ? (
            <TablePanel isList label="Trends" rows={trends} columns={COLUMNS} />
          ) : (
            <Empty title="No trends yet">
              A trend shows a workload against one pinned commit, so nights on different machines share a chart. Pin
              one, then run `lapbook trend add WORKLOAD` each night.
            </Empty>
          )}
          <WithWorkloads>{(workloads) => <PinForm workloads={workloads} />}</WithWorkloads>
        </>
      )}
    </LoadedPage>
  )
}

interface TrendViewProps {
  workload: string
  metric?: string
  onMetric: (metric: string) => void
}

function TrendView({ workload, metric, onMetric }: TrendViewProps): ReactNode {
  const query = useApi('GET /api/trend', { workload, metric }, { live: ['trends', 'histories'] })
  const add = useApiCreation('POST /api/trends/benches', ({ id }) => `/benches/${id}`)
  const trend = query.data
  const actions = trend && (
    <>
      {trend.otherMetrics.length > 0 && (
        <Select
          aria-label="Metric"
          value={trend.metric.name}
          onValue={onMetric}
          options={[trend.metric.name, ...trend.otherMetrics].sort()}
        />
      )}
      <CopyButton text={trendMarkdown(trend)}>Copy as Markdown</CopyButton>
      <Button icon={Play} variant="primary" disabled={add.isPending} onClick={() => add.mutate({ workload })}>
        Bench HEAD
      </Button>
    </>
  )
  return (
    <LoadedPage title={workload} parent={{ href: '/trends', label: 'Trends' }} actions={actions} query={query}>
      {(loaded) => (
        <>
          <Conclusion>{loaded.sentence}</Conclusion>
          <Failed error={add.error} />
          {loaded.unbridged > 0 && <Notice>{unbridgedNote(loaded)}</Notice>}
          {loaded.points.length > 0 && (
            <Panel
              title="Against the reference"
              hint="the band is each bench's confidence interval; dashes mark where the speed changed, and dots where a lever landed"
            >
              <TrendChart trend={loaded} />
            </Panel>
          )}
          <TrendTables trend={loaded} />
        </>
      )}
    </LoadedPage>
  )
}

export function TrendsPage(): ReactNode {
  const [{ workload, metric }, setQuery] = useQueryStates(QUERY)
  if (workload === null) return <TrendsList />
  return (
    <TrendView
      workload={workload}
      metric={metric ?? undefined}
      onMetric={(chosen) => void setQuery({ metric: chosen })}
    />
  )
}
