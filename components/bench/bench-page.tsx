'use client'

import { RotateCw } from 'lucide-react'
import { useParams } from 'next/navigation'
import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { ReportLink } from '@/components/api/report-link'
import type { ApiOutput } from '@/components/api/types'
import { inFormWords } from '@/components/engine/form-words'
import { JobProgress } from '@/components/jobs/job-progress'
import { Badge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { CopyButton } from '@/components/ui/copy-button'
import { DeleteButton } from '@/components/ui/delete-button'
import { Facts, Stat, Stats } from '@/components/ui/facts'
import { Link } from '@/components/ui/link'
import { Conclusion, Panel } from '@/components/ui/page'
import { LoadedPage, Notice } from '@/components/ui/states'
import { ARMS, limitsSchema } from '@/lib/bench/design'
import { benchMarkdown } from '@/lib/bench/markdown'
import type { Bench } from '@/lib/bench/report'
import {
  formatChange,
  formatConfidence,
  formatEffect,
  formatInterval,
  formatMetric,
  GATE_WORDS,
  metricName,
} from '@/lib/bench/wording'
import { withLabels } from '@/lib/core/faults'
import { formatDate, formatPercent } from '@/lib/core/format'
import { fieldsOf } from '@/lib/core/schema-fields'
import { isActive } from '@/lib/core/status'
import { BENCHES_LINK } from './benches-link'
import { IntervalPlot } from './interval-plot'
import { LapsPanel } from './laps-panel'
import { PairsPanel } from './pairs-panel'
import { VerdictBadge } from './verdict-badge'

type BenchView = ApiOutput<'GET /api/benches/{id}'>

const LIMIT_LABELS = Object.fromEntries(fieldsOf(limitsSchema).map(({ name, title }) => [name, title]))
const GATE_TONES = { passed: 'good', failed: 'bad', open: 'neutral' } as const

function Figures({ bench }: { bench: Bench }): ReactNode {
  const { design, arms, alpha } = bench
  return (
    <Stats>
      {ARMS.map((arm) => (
        <Stat
          key={arm}
          label={`Mean of ${arm}`}
          value={formatMetric(design.metric, arms[arm].mean)}
          hint={`median ${formatMetric(design.metric, arms[arm].median)}`}
        />
      ))}
      <Stat label="Change" value={formatChange(bench.ratio)} hint={`median ${formatChange(bench.medianRatio)}`} />
      <Stat
        label={alpha === null ? 'Confidence interval' : `${formatConfidence(alpha)} confidence interval`}
        value={formatInterval(bench)}
        hint={bench.verdict === null ? 'provisional' : `${bench.pairs} pairs`}
      />
      <Stat
        label="Smallest detectable change"
        value={formatPercent(bench.detectableEffect)}
        hint="with this noise and this many pairs"
      />
    </Stats>
  )
}

function GatesPanel({ gates }: Pick<Bench, 'gates'>): ReactNode {
  return (
    <Panel title="Gates">
      {gates.length === 0 && (
        <p className="text-muted">None: this bench does not show that after computes the same thing.</p>
      )}
      <ul className="flex flex-col gap-2.5">
        {gates.map(({ title, state, detail }) => (
          <li key={title} className="flex gap-2.5">
            <Badge tone={GATE_TONES[state]}>{GATE_WORDS[state]}</Badge>
            <div className="min-w-0 wrap-anywhere">
              <p className="font-medium">{title}</p>
              {detail !== GATE_WORDS[state] && <p className="whitespace-pre-line text-muted">{detail}</p>}
            </div>
          </li>
        ))}
      </ul>
    </Panel>
  )
}

function DesignPanel({
  bench: { design, workload, arms, pod, createdAt, hasJob, target },
}: {
  bench: BenchView
}): ReactNode {
  const facts = {
    Workload: <code>{workload}</code>,
    Before: <code>{arms.before.label}</code>,
    After: <code>{arms.after.label}</code>,
    Metric: `${metricName(design.metric)}, ${design.metric.higherIsBetter ? 'higher' : 'lower'} is better; ±${formatEffect(design.minEffect)} matters`,
    'Stops by': `${design.maxPairs} pairs or ${design.maxMinutes} min; one timing may take ${design.timeoutS} s`,
    Pod: target && <Link href={`/pods?pod=${target}`}>{target}</Link>,
    Machine: pod && hasJob ? <Link href={`/pods/${pod.id}`}>{pod.name}</Link> : pod?.name,
  }
  return (
    <Panel title="Setup" hint={`fixed on ${formatDate(createdAt)}, before the first sample`}>
      <Facts facts={facts} />
    </Panel>
  )
}

function BenchBody({ bench }: { bench: BenchView }): ReactNode {
  const causeSaysMore = bench.status === 'failed' && bench.cause?.includes('\n')
  const reword = bench.kind === 'engine' ? inFormWords : String
  return (
    <>
      <div role="status">
        <Conclusion>{withLabels(reword(bench.sentence), LIMIT_LABELS)}</Conclusion>
      </div>
      {bench.hasJob && (bench.status !== 'failed' || causeSaysMore) && <JobProgress jobId={bench.id} reword={reword} />}
      {bench.notes.length > 0 && <Notice>{reword(bench.notes.join('\n'))}</Notice>}
      {bench.ratio !== null && (
        <>
          <Figures bench={bench} />
          <Panel>
            <IntervalPlot bench={bench} />
          </Panel>
        </>
      )}
      <div className="grid gap-4 lg:grid-cols-2">
        <GatesPanel gates={bench.gates} />
        <DesignPanel bench={bench} />
      </div>
      {bench.samples.some((sample) => !sample.warmUp) && <PairsPanel bench={bench} />}
      {bench.laps && <LapsPanel laps={bench.laps} hasRuns={bench.hasJob} />}
    </>
  )
}

export function BenchPage(): ReactNode {
  const { id } = useParams<{ id: string }>()
  const query = useApi('GET /api/benches/{id}', { id }, { live: `bench:${id}` })
  const bench = query.data
  const meta = bench && (
    <>
      <VerdictBadge verdict={bench.verdict} status={bench.status} />
      {bench.example && <Badge>example</Badge>}
    </>
  )
  const actions = bench && !isActive(bench.status) && (
    <>
      <ButtonLink icon={RotateCw} href={`/benches/new?like=${id}`}>
        Bench again
      </ButtonLink>
      <CopyButton text={benchMarkdown(bench)}>Copy as Markdown</CopyButton>
      <ReportLink id={id} />
      <DeleteButton kind="bench" id={id} name={bench.name}>
        Its samples go with it, for good.
      </DeleteButton>
    </>
  )
  return (
    <LoadedPage title={bench?.name ?? 'Bench'} parent={BENCHES_LINK} meta={meta} actions={actions} query={query}>
      {(loaded) => <BenchBody bench={loaded} />}
    </LoadedPage>
  )
}
