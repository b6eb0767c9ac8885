'use client'

import { useParams } from 'next/navigation'
import { parseAsNativeArrayOf, parseAsString, useQueryState } from 'nuqs'
import type { ComponentProps, ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { Keys, PlainBar } from '@/components/explain/bars'
import { useRunLinks } from '@/components/explain/links'
import { RealRound } from '@/components/explain/real-round'
import { Lead } from '@/components/explain/skip-rounds'
import { useExplanation } from '@/components/explain/use-explanation'
import { useSkipRounds } from '@/components/profile/runs/use-skip-rounds'
import { ButtonLink } from '@/components/ui/button'
import { Stat, Stats } from '@/components/ui/facts'
import { Checkbox } from '@/components/ui/form'
import { PageBody, Panel, Prose } from '@/components/ui/page'
import { Loaded, Notice } from '@/components/ui/states'
import { barColumn, numberColumn, Table, wideColumn, type Column } from '@/components/ui/table'
import { WithCode } from '@/components/ui/with-code'
import { formatMs, formatRatio } from '@/lib/core/format'
import type { Excerpt } from '@/lib/explain/explanation'
import { capitalise } from '@/lib/explain/findings/wording'
import { GAP, pathMatches } from '@/lib/explain/laps'
import type { Price, PriceListRow } from '@/lib/price/price-schema'
import { parseScale } from '@/lib/price/scale'
import { describeWork } from '@/lib/price/wording'
import { CriticalPathPanel } from './critical-path'
import { readScale, ScaleEditor } from './scale-editor'

function suggestions({ laps, kernels }: Excerpt): string[] {
  const paths = laps.flatMap(({ scaleName, childrenMs }) =>
    childrenMs > 0 ? [scaleName, `${scaleName}/${GAP}`] : scaleName,
  )
  const parts = laps.flatMap((lap) => lap.parts.map(({ name }) => name))
  return [...new Set([...paths, ...parts, ...kernels.map(({ scaleName }) => scaleName)])]
}

function PriceStats({ price }: { price: Price }): ReactNode {
  const { savedMs, lowMs, highMs, wallMs, replayedMs, removedMs, rounds } = price
  const realMs = replayedMs ?? wallMs
  const recorded = formatMs(realMs) === formatMs(wallMs) ? '' : `; ${formatMs(wallMs)} as profiled`
  return (
    <Stats>
      <Stat label="Saves" value={formatMs(savedMs)} hint={`${formatMs(lowMs)} to ${formatMs(highMs)}`} />
      {rounds && (
        <Stat
          label="A round"
          value={formatMs(rounds.savedMs)}
          hint={`${formatMs(rounds.lowMs)} to ${formatMs(rounds.highMs)}, of ${formatMs(rounds.roundMs)}`}
        />
      )}
      <Stat label="Work removed" value={formatMs(removedMs)} hint="on the CPU and the GPU" />
      <Stat label="Wall time after" value={formatMs(realMs - savedMs)} hint={`from ${formatMs(realMs)}${recorded}`} />
      <Stat label="Speed-up" value={formatRatio(realMs / (realMs - savedMs))} />
    </Stats>
  )
}

type ListProps = { rows: PriceListRow[] } & Omit<ComponentProps<typeof ScaleEditor>, 'names'>

const TAKES = 'As profiled; the wait for a loader is as long as it would be without the profiler'

function PriceList({ rows, scales, onChange }: ListProps): ReactNode {
  if (rows.length === 0) return <p className="p-3.5 text-muted">This run has no timeline to replay.</p>
  const longest = Math.max(...rows.map(({ lengthMs }) => lengthMs))
  // A row stays ticked when its factor is changed, or its lap is named by the end of its path.
  const isSame = (row: PriceListRow, text: string): boolean => {
    const [listed, chosen] = [parseScale(row.scale), readScale(text)]
    return listed.side === chosen?.side && !chosen.ranks && pathMatches([listed.lap.replace(/^\//, '')], chosen.lap)
  }
  const columns: Column<PriceListRow>[] = [
    wideColumn('Remove', (row) => {
      return (
        <Checkbox
          label={
            <Prose
              inline
              className="py-1 whitespace-normal"
              title={row.scale}
              text={capitalise(describeWork(parseScale(row.scale)))}
            />
          }
          checked={scales.some((text) => isSame(row, text))}
          onValue={(isOn) => onChange(isOn ? [...scales, row.scale] : scales.filter((text) => !isSame(row, text)))}
        />
      )
    }),
    barColumn('', ({ lengthMs, savedMs }) => (
      <span className="flex">
        <PlainBar value={Math.max(0, savedMs)} whole={longest} className="h-2.5 bg-good" />
        <PlainBar value={Math.max(0, lengthMs - savedMs)} whole={longest} className="h-2.5 bg-line-strong" />
      </span>
    )),
    { ...numberColumn('Takes', ({ lengthMs }) => formatMs(lengthMs)), hint: TAKES },
    numberColumn('Saves', ({ savedMs }) => formatMs(savedMs), 'font-medium'),
  ]
  return <Table label="Price list" rows={rows} columns={columns} rowKey={({ scale }) => scale} />
}

export function WhatIfView(): ReactNode {
  const runId = useParams<{ id: string }>().id
  const [scales, setScales] = useQueryState(
    'scale',
    parseAsNativeArrayOf(parseAsString).withOptions({ history: 'push' }),
  )
  const [skipRounds] = useSkipRounds()
  const links = useRunLinks(runId)
  const { data: explanation } = useExplanation(runId)
  const options = { live: `run:${runId}`, keepPrevious: true }
  const price = useApi('GET /api/runs/{id}/price', { id: runId, scale: scales, skipRounds }, options)
  const list = useApi(
    'GET /api/runs/{id}/price-list',
    { id: runId, skipRounds },
    { ...options, enabled: price.isFetched || price.isPlaceholderData },
  )
  const isJob = Boolean(useApi('GET /api/runs/{id}/ranks', { id: runId, skipRounds }).data?.ranks)
  const onChange = (changed: string[]): void => void setScales(changed)
  const lever = scales.length > 0 && (
    <ButtonLink small variant="primary" href={links.lever(scales)}>
      Make a lever
    </ButtonLink>
  )
  const legend = <Keys of={{ saved: 'size-2.5 bg-good', 'not on the critical path': 'size-2.5 bg-line-strong' }} />
  return (
    <PageBody>
      <div
        aria-live="polite"
        aria-busy={price.isFetching}
        className={`flex flex-col gap-4 ${price.isPlaceholderData ? 'opacity-60' : ''}`}
      >
        <Loaded query={price}>
          {(result) => (
            <>
              <Lead
                rounds={explanation?.rounds ?? null}
                conclusion={
                  result.conclusion +
                  (result.scales.length > 0 ? '' : ' Choose changes below to see what they would save.')
                }
              />
              {explanation && <RealRound runId={runId} explanation={explanation} />}
              {result.scales.length > 0 && <PriceStats price={result} />}
              {result.notes.length > 0 && (
                <Notice>
                  <WithCode text={result.notes.join('\n')} />
                </Notice>
              )}
            </>
          )}
        </Loaded>
      </div>
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <div className="flex min-w-0 flex-col gap-4">
          <Panel title="Changes" hint="Tried together; a lever keeps them for a bench" actions={lever}>
            <ScaleEditor
              scales={scales}
              names={explanation ? suggestions(explanation) : []}
              isJob={isJob}
              onChange={onChange}
            />
          </Panel>
          <Panel title="Price list" hint="Each removed alone" actions={legend} flush>
            <Loaded query={list}>{({ rows }) => <PriceList rows={rows} scales={scales} onChange={onChange} />}</Loaded>
          </Panel>
        </div>
        {price.data && <CriticalPathPanel price={price.data} />}
      </div>
    </PageBody>
  )
}
