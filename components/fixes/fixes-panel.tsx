import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { PlainBar } from '@/components/explain/bars'
import { useRunLinks } from '@/components/explain/links'
import { useSkipRounds } from '@/components/profile/runs/use-skip-rounds'
import { Badge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Panel, Prose } from '@/components/ui/page'
import { Failed, Loading } from '@/components/ui/states'
import { formatMs, formatPercent } from '@/lib/core/format'
import { formatFixRange, NO_FIX, type Fix } from '@/lib/fixes/fix'
import { formatWhere } from '@/lib/operators/report'

function FixItem({ fix, roundMs, runId }: { fix: Fix; roundMs: number; runId: string }): ReactNode {
  const links = useRunLinks(runId)
  return (
    <li className="flex gap-x-4 gap-y-2 px-3.5 py-3 max-lg:flex-col">
      <div className="flex w-32 shrink-0 flex-col gap-1">
        <p className="flex items-baseline justify-between">
          <span className="font-semibold">{formatMs(fix.savedMs)}</span>
          <span className="text-xs text-muted">{formatPercent(fix.savedMs / roundMs, 0)}</span>
        </p>
        <span className="block bg-hover">
          <PlainBar value={fix.savedMs} whole={roundMs} className="h-1.5 bg-good" />
        </span>
        <p className="text-xs text-muted">{formatFixRange(fix)}</p>
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        <p className="flex flex-wrap items-center gap-x-2 font-medium">
          {fix.title}
          {fix.changesNumerics && <Badge tone="warn">changes the numerics</Badge>}
          {fix.where && <code className="font-normal text-muted wrap-anywhere">{formatWhere(fix.where)}</code>}
        </p>
        <Prose className="max-w-4xl" text={fix.change} />
        <Prose className="max-w-4xl text-muted" text={fix.evidence} />
      </div>
      <div className="flex shrink-0 flex-wrap items-start gap-1.5">
        <ButtonLink small href={links.timeline(fix.spans)}>
          Timeline
        </ButtonLink>
        <ButtonLink small href={`${links.lever([])}&fix=${fix.id}`}>
          Make a lever
        </ButtonLink>
      </div>
    </li>
  )
}

/** What to change in a PyTorch program. Nothing for any other run. */
export function FixesPanel({ runId }: { runId: string }): ReactNode {
  const [skipRounds] = useSkipRounds()
  const { data, error, isPending } = useApi(
    'GET /api/runs/{id}/fixes',
    { id: runId, skipRounds },
    { keepPrevious: true },
  )
  if (isPending) return <Loading />
  if (!data?.fixBasis) return <Failed error={error} />
  const { roundMs, rounds } = data.fixBasis
  const whole = `${rounds > 1 ? 'a round' : 'a run'} of ${formatMs(roundMs)} without the profiler`
  return (
    <Panel
      title="Fixes"
      hint={`What each saves of ${whole}. They overlap, so the savings do not add up. A lever keeps one for a bench to check.`}
      flush
    >
      {data.fixes.length === 0 && <p className="p-3.5 text-muted">{NO_FIX}</p>}
      <ol aria-label="Fixes" className="divide-y">
        {data.fixes.map((fix) => (
          <FixItem key={fix.id} fix={fix} roundMs={roundMs} runId={runId} />
        ))}
      </ol>
      {data.fixes.length > 0 && (
        <p className="border-t px-3.5 py-2 text-xs text-muted">
          To have the usual PyTorch fixes tried and measured for you, with no edit,{' '}
          <Link href="/tunes/new">tune the program</Link>.
        </p>
      )}
    </Panel>
  )
}
