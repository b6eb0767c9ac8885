import clsx from 'clsx'
import { ticks } from 'd3'
import { ChevronDown, ChevronLeft, ChevronRight } from 'lucide-react'
import { parseAsArrayOf, parseAsInteger, useQueryState } from 'nuqs'
import type { CSSProperties, ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { Keys } from '@/components/explain/bars'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Panel } from '@/components/ui/page'
import { Loaded } from '@/components/ui/states'
import { useWidth } from '@/components/ui/use-width'
import { formatMs } from '@/lib/core/format'
import type { Strip } from '@/lib/ranks/report'

const LANE = { open: 18, folded: 6 }
const GRID = 'grid grid-cols-[5.5rem_minmax(0,1fr)] pr-3.5'

const lanesOf = (segments: { depth: number }[]): number => Math.max(0, ...segments.map(({ depth }) => depth + 1))

function RankStrip(props: { strip: Strip; lengthMs: number; isOpen: boolean; onToggle: () => void }): ReactNode {
  const { strip, lengthMs, isOpen, onToggle } = props
  const { rank, runId, window, calls } = strip
  const laps = strip.laps.filter(({ depth }) => isOpen || depth === 0)
  const lapsHeight = Math.max(1, lanesOf(laps)) * LANE.open
  const callHeight = isOpen ? LANE.open : LANE.folded
  const place = (fromMs: number, toMs: number, top: number, height: number): CSSProperties => ({
    left: `${(100 * fromMs) / lengthMs}%`,
    width: `max(1px, ${(100 * (toMs - fromMs)) / lengthMs}%)`,
    top,
    height,
  })
  const callAt = (fromMs: number, toMs: number, depth: number): CSSProperties =>
    place(fromMs, toMs, lapsHeight + (isOpen ? depth : 0) * callHeight, callHeight - 1)
  const Chevron = isOpen ? ChevronDown : ChevronRight
  return (
    <li className={clsx(GRID, 'py-1.5')}>
      <div className="flex flex-col items-start text-xs">
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={onToggle}
          className="flex h-6 cursor-pointer items-center gap-1 px-2.5"
        >
          <Chevron className="size-3 text-muted" aria-hidden />
          Rank {rank}
        </button>
        {isOpen && (
          <Link
            href={`/runs/${runId}/timeline?from=${window[0]}&to=${window[1]}`}
            className="py-1 pl-6.5 text-accent underline"
          >
            All spans
          </Link>
        )}
      </div>
      <div
        className="relative overflow-clip text-xs"
        style={{ height: lapsHeight + (isOpen ? lanesOf(calls) : 1) * callHeight }}
      >
        {laps.map(({ name, depth, fromMs, toMs }, at) => (
          <span
            key={at}
            title={`${name}: ${formatMs(toMs - fromMs)}`}
            className="@container absolute overflow-clip border-r border-panel bg-host/25 leading-[17px]"
            style={place(fromMs, toMs, depth * LANE.open, LANE.open - 1)}
          >
            <span className="hidden truncate px-1 @min-[1.75rem]:block">{name}</span>
          </span>
        ))}
        {calls.map(({ name, depth, fromMs, toMs, readyMs }, at) =>
          readyMs === null ? (
            <span
              key={at}
              title={`${name}, unmatched: ${formatMs(toMs - fromMs)}`}
              className="hatch absolute"
              style={callAt(fromMs, toMs, depth)}
            />
          ) : (
            <span
              key={at}
              title={`${name}: waits ${formatMs(readyMs - fromMs)}, then moves bytes for ${formatMs(toMs - readyMs)}`}
            >
              {readyMs > fromMs && <span className="absolute bg-wait" style={callAt(fromMs, readyMs, depth)} />}
              <span className="absolute z-1 bg-transfer" style={callAt(readyMs, toMs, depth)} />
            </span>
          ),
        )}
      </div>
    </li>
  )
}

function Axis({ lengthMs }: { lengthMs: number }): ReactNode {
  const [measure, width] = useWidth()
  return (
    <div className={clsx(GRID, 'border-b')} aria-hidden>
      <div ref={measure} className="relative col-start-2 h-6 overflow-clip text-xs leading-6 text-muted">
        {ticks(0, lengthMs, Math.max(2, width / 110))
          .filter((ms) => (1 - ms / lengthMs) * width > 48)
          .map((ms) => (
            <span
              key={ms}
              className="absolute border-l pl-1 whitespace-nowrap"
              style={{ left: `${(100 * ms) / lengthMs}%` }}
            >
              {formatMs(ms)}
            </span>
          ))}
      </div>
    </div>
  )
}

interface Props {
  runId: string
  ranks: number[]
  /** How many the job has. */
  count: number
  round: number
  /** The first and the last round that can be shown. */
  bounds: [number, number]
  onRound: (round: number) => void
}

/** The ranks' timelines on one clock. Each is folded to its outer laps and its collectives until it is opened. */
export function RankStrips({ runId, ranks, count, round, bounds: [first, last], onRound }: Props): ReactNode {
  const [open, setOpen] = useQueryState('open', parseAsArrayOf(parseAsInteger).withDefault([]))
  const query = useApi('GET /api/runs/{id}/ranks/timeline', { id: runId, round, ranks }, { keepPrevious: true })
  const toggle = (rank: number): void =>
    void setOpen(open.includes(rank) ? open.filter((one) => one !== rank) : [...open, rank])
  const hasUnmatched = query.data?.strips.some(({ calls }) => calls.some(({ readyMs }) => readyMs === null))
  const actions = (
    <div className="flex flex-wrap items-center justify-end gap-2">
      <Keys
        of={{
          'waiting for a rank': 'size-2.5 bg-wait',
          'sending data': 'size-2.5 bg-transfer',
          ...(hasUnmatched && { unmatched: 'size-2.5 hatch' }),
        }}
      />
      {last > first && (
        <span className="flex items-center gap-1.5 text-xs">
          <Button
            small
            icon={ChevronLeft}
            aria-label="Previous round"
            disabled={round <= first}
            onClick={() => onRound(round - 1)}
          />
          Round {round + 1}
          <Button
            small
            icon={ChevronRight}
            aria-label="Next round"
            disabled={round >= last}
            onClick={() => onRound(round + 1)}
          />
        </span>
      )}
    </div>
  )
  const hint =
    ranks.length < count
      ? `On one clock; the ${ranks.length} latest of ${count} ranks, and any that you pick above`
      : 'On one clock'
  return (
    <Panel title="Timelines" hint={hint} actions={actions} flush>
      <Loaded query={query}>
        {({ lengthMs, strips }) => (
          <div aria-busy={query.isFetching}>
            <Axis lengthMs={lengthMs} />
            <ul aria-label="Timelines of the ranks" className="divide-y">
              {strips.map((strip) => (
                <RankStrip
                  key={strip.rank}
                  strip={strip}
                  lengthMs={lengthMs}
                  isOpen={open.includes(strip.rank)}
                  onToggle={() => toggle(strip.rank)}
                />
              ))}
            </ul>
          </div>
        )}
      </Loaded>
    </Panel>
  )
}
