import clsx from 'clsx'
import type { ReactNode } from 'react'
import { Facts, Stat, Stats } from '@/components/ui/facts'
import { Link } from '@/components/ui/link'
import { Panel } from '@/components/ui/page'
import { XyChart, type Series } from '@/components/ui/xy-chart'
import { formatBytes, formatCount, formatMs, formatNumber, formatSeconds, MISSING, plural } from '@/lib/core/format'
import { changedSettings, describePlacement, metricTexts, settingText } from '@/lib/engine/describe-fit'
import { describeData } from '@/lib/engine/fit-spec'
import { OBJECTIVES } from '@/lib/engine/objectives'
import { minChildWeightOf } from '@/lib/engine/settings'
import { inFormWords } from './form-words'
import { SETTING_FIELDS } from './setting-fields'
import type { FitView } from './use-fit'

const ROUND_AXIS = { label: 'round', integer: true }

export function FitStats({ runId, fit }: { runId: string; fit: FitView }): ReactNode {
  const { report, rounds, settings } = fit
  const fitTime = report && (
    <Link href={`/runs/${runId}/laps`} className="hover:text-accent">
      {formatSeconds(report.fitS)}
    </Link>
  )
  return (
    <Stats>
      <Stat
        label="Fit time"
        value={fitTime ?? MISSING}
        hint={report && `binning ${formatSeconds(report.ingestS)}, training ${formatSeconds(report.trainS)}`}
      />
      <Stat label="Time a round" value={formatMs(rounds.medianMs)} hint={`median of ${formatCount(rounds.count)}`} />
      {report ? (
        metricTexts(report.metrics).map(([name, value]) => (
          <Stat
            key={name}
            label={name}
            value={value}
            hint={report.metricsOn === 'holdout' ? 'on the holdout' : 'on the training rows'}
          />
        ))
      ) : (
        <Stat
          label={OBJECTIVES[settings.objective].lossName}
          value={formatNumber(rounds.points.at(-1)?.loss, 4)}
          hint="on the training rows"
        />
      )}
    </Stats>
  )
}

export function FitCharts({ fit: { rounds, settings } }: { fit: FitView }): ReactNode {
  if (rounds.count === 0) return null
  const along = (name: string, key: 'ms' | 'loss' | 'validationLoss'): Series => ({
    name,
    points: rounds.points.map((point) => ({ x: point.round, y: point[key] ?? NaN })),
  })
  const losses = [
    along('training', 'loss'),
    ...(settings.validation > 0 ? [along('validation', 'validationLoss')] : []),
  ]
  const thinned = rounds.points.length < rounds.count && 'the slowest round of each stretch'
  return (
    <div className="grid gap-4 lg:grid-cols-2">
      <Panel title="Loss">
        <XyChart
          label="Loss by round"
          series={losses}
          x={ROUND_AXIS}
          y={{ label: OBJECTIVES[settings.objective].lossName }}
          height={190}
        />
      </Panel>
      <Panel title="Time per round" hint={thinned}>
        <XyChart
          label="Time by round"
          series={[along('took', 'ms')]}
          x={ROUND_AXIS}
          y={{ label: 'wall time', format: formatMs, include: [0] }}
          height={190}
        />
      </Panel>
    </div>
  )
}

export function FitSettingsPanel({ fit }: { fit: FitView }): ReactNode {
  const settings: Record<string, unknown> = { ...fit.settings, minChildWeight: minChildWeightOf(fit.settings) }
  const changed = changedSettings(fit.settings)
  return (
    <Panel title="Settings" hint="those that differ from the default stand out">
      <dl className="grid grid-cols-[repeat(auto-fill,minmax(13rem,1fr))] gap-x-10 gap-y-1.5">
        {SETTING_FIELDS.map(({ name, title, description }) => (
          <div key={name} title={description} className="flex justify-between gap-3">
            <dt className="shrink-0 text-muted">{title}</dt>
            <dd className={clsx('text-right wrap-anywhere', name in changed && 'font-semibold text-accent')}>
              {settingText(settings[name]) || MISSING}
            </dd>
          </div>
        ))}
      </dl>
    </Panel>
  )
}

export function FitModelPanel({ fit: { data, report, placement, notes } }: { fit: FitView }): ReactNode {
  const { host, device } = report?.peakBytes ?? {}
  return (
    <Panel title="Data and model">
      <Facts
        facts={{
          Data: describeData(data),
          Target: data.type === 'table' && data.target,
          Weight: data.type === 'table' && data.weight,
          Size: report && `${plural(report.rows, 'row')} × ${plural(report.columns, 'column')}`,
          Placement: placement && describePlacement(placement),
          Threads: report?.threads,
          'Peak memory':
            report && `${formatBytes(host)} on the CPU${device ? `, ${formatBytes(device)} on the GPU` : ''}`,
          Trees: report && formatCount(report.trees),
          'Model hash': report && <code>{report.modelHash}</code>,
          Notes: notes.length > 0 && notes.map((note) => <p key={note}>{inFormWords(note)}</p>),
        }}
      />
    </Panel>
  )
}
