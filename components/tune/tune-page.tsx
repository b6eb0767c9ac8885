'use client'

import { Download } from 'lucide-react'
import { use, type ReactNode } from 'react'
import { apiUrl } from '@/components/api/client'
import { useApi } from '@/components/api/hooks'
import { ReportLink } from '@/components/api/report-link'
import { Waterfall } from '@/components/decisions/waterfall'
import { JobProgress } from '@/components/jobs/job-progress'
import { Badge, StatusBadge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { CopyButton } from '@/components/ui/copy-button'
import { Facts, Stat, Stats } from '@/components/ui/facts'
import { Link } from '@/components/ui/link'
import { Conclusion, Panel } from '@/components/ui/page'
import { LoadedPage, Notice } from '@/components/ui/states'
import { XyChart } from '@/components/ui/xy-chart'
import { formatMs, formatNumber, formatSeconds } from '@/lib/core/format'
import { isActive } from '@/lib/core/status'
import { FIXES_FILE } from '@/lib/tune/fixes-file'
import { keptOf, type Tune } from '@/lib/tune/report'
import { factsOf, formatSpread, formatTimes, lossCurves, stepsOf } from '@/lib/tune/wording'
import { Edits, PriceTable } from './fix-tables'

function Links({ to }: { to: Record<string, string | null | undefined> }): ReactNode {
  return (
    <span className="flex flex-wrap gap-x-4">
      {Object.entries(to).map(
        ([label, href]) =>
          href && (
            <Link key={label} href={href} className="text-accent hover:underline">
              {label}
            </Link>
          ),
      )}
    </span>
  )
}

function Evidence({ tune }: { tune: Tune }): ReactNode {
  const { check, runs, crossings, campaignId, benchId, decisionId } = tune
  const under = (path: string, id: string | null | undefined): string | undefined => (id ? `/${path}/${id}` : undefined)
  const models = {
    Before: under('models', crossings.before?.modelId),
    After: under('models', crossings.after?.modelId),
  }
  const records = {
    Campaign: under('campaigns', campaignId),
    'Final A/B bench': under('benches', benchId),
    Decision: under('decisions', decisionId),
  }
  return (
    <Panel title="Does it still train?" hint="the first steps, with the same seed; and what else changed">
      <div className="grid items-start gap-x-8 gap-y-4 xl:grid-cols-2">
        <Facts
          facts={{
            ...factsOf(tune),
            'Map of CPU and GPU work': models.Before && <Links to={models} />,
            Recordings: <Links to={{ Before: under('runs', runs.before), After: under('runs', runs.after) }} />,
            'Also saved': <Links to={records} />,
          }}
        />
        {check && (
          <XyChart
            label="The loss, as it was and tuned"
            series={lossCurves(check).map((curve, index) => ({ ...curve, mark: index === 0 ? 'line' : 'dashed' }))}
            x={{ label: 'step', integer: true }}
            y={{ label: 'loss', format: (loss) => formatNumber(loss) }}
          />
        )}
      </div>
    </Panel>
  )
}

function TuneBody({ tune }: { tune: Tune }): ReactNode {
  const { id, command, campaignId, levers, seconds, machine } = tune
  const [kept, steps] = [keptOf(tune), stepsOf(tune)]
  const file = (
    <>
      <CopyButton text={`lapbook run -- ${command}`}>Copy “lapbook run”</CopyButton>
      <ButtonLink icon={Download} download href={apiUrl('GET /api/tunes/{id}/file', { id })}>
        {FIXES_FILE}
      </ButtonLink>
    </>
  )
  return (
    <>
      <div role="status">
        <Conclusion>{tune.sentence}</Conclusion>
      </div>
      {command !== tune.name && <code className="text-muted wrap-anywhere">{command}</code>}
      <JobProgress jobId={id} />
      {tune.remarks.map((remark) => (
        <Notice key={remark} tone="warn">
          {remark}
        </Notice>
      ))}
      {kept.length > 0 && (
        <Stats>
          <Stat label="Speed-up" value={formatTimes(tune.speedup)} hint={formatSpread(tune)} />
          <Stat label="A step" value={formatMs(tune.afterMs)} hint={`from ${formatMs(tune.beforeMs)}`} />
          <Stat
            label="Fixes kept"
            value={kept.length}
            hint={`of ${new Set(levers.map((fix) => fix.id)).size} considered`}
          />
          <Stat label="The tune took" value={formatSeconds(seconds)} hint={machine} />
        </Stats>
      )}
      {steps.length > 1 && (
        <Panel title="A step, fix by fix">
          <Waterfall steps={steps} targetMs={null} />
        </Panel>
      )}
      {kept.length > 0 && <Edits kept={kept} actions={file} />}
      {levers.length > 0 && <PriceTable levers={levers} />}
      {campaignId && <Evidence tune={tune} />}
    </>
  )
}

export function TunePage({ params }: { params: Promise<{ id: string }> }): ReactNode {
  const { id } = use(params)
  const query = useApi('GET /api/tunes/{id}', { id }, { live: `tune:${id}` })
  const tune = query.data
  return (
    <LoadedPage
      title={tune?.name ?? 'Tune'}
      parent={{ href: '/tunes', label: 'Tunes' }}
      meta={
        tune && (
          <>
            <StatusBadge status={tune.status} />
            {tune.example && <Badge>example</Badge>}
          </>
        )
      }
      actions={tune && !isActive(tune.status) && <ReportLink id={id} />}
      query={query}
    >
      {(loaded) => <TuneBody tune={loaded} />}
    </LoadedPage>
  )
}
