import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { PlainBar } from '@/components/explain/bars'
import { useRunLinks } from '@/components/explain/links'
import { useSkipRounds } from '@/components/profile/runs/use-skip-rounds'
import { ButtonLink } from '@/components/ui/button'
import { Panel } from '@/components/ui/page'
import { Loaded } from '@/components/ui/states'
import { formatMs, formatPercent, joinRange } from '@/lib/core/format'

/** What the job would save with no straggler, with faster links, and with its communication hidden. */
export function RankLevers({ runId, whole }: { runId: string; whole: string }): ReactNode {
  const [skipRounds] = useSkipRounds()
  const links = useRunLinks(runId)
  const query = useApi('GET /api/runs/{id}/ranks/levers', { id: runId, skipRounds }, { keepPrevious: true })
  if (query.data?.levers.length === 0) return null
  const hint = query.data && `What each alone saves of ${whole} of ${formatMs(query.data.roundMs)} without the profiler`
  return (
    <Panel title="What would help" hint={hint}>
      <Loaded query={query}>
        {({ roundMs, levers }) => (
          <ul aria-label="What would help" className="grid gap-x-8 gap-y-4 md:grid-cols-3">
            {levers.map(({ title, scale, savedMs, lowMs, highMs }) => (
              <li key={scale} className="flex flex-col gap-1.5">
                <p className="flex items-center justify-between gap-2 font-medium">
                  {title}
                  <ButtonLink small href={links.whatIf([scale])} aria-label={`What-if: ${title}`}>
                    What-if
                  </ButtonLink>
                </p>
                <span className="block bg-hover">
                  <PlainBar value={savedMs} whole={roundMs} className="h-1.5 bg-good" />
                </span>
                <p className="text-xs text-muted">
                  <span className="text-sm font-semibold text-ink">{formatMs(savedMs)}</span> (
                  {joinRange(formatMs(lowMs), formatMs(highMs))}), or {formatPercent(savedMs / roundMs, 0)}
                </p>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Panel>
  )
}
