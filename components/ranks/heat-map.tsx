import { useState, type KeyboardEvent, type ReactNode } from 'react'
import { Panel } from '@/components/ui/page'
import { useWidth } from '@/components/ui/use-width'
import { formatMs } from '@/lib/core/format'
import type { RanksReport } from '@/lib/ranks/report'

const [LABEL_WIDTH, AXIS_HEIGHT, MOST_HEIGHT] = [64, 18, 384]
/** The strongest colour stands for at least this share of a round, so that noise stays pale. */
const LEAST_SCALE = 0.1

/** Ranks are counted from 0, and rounds from 1. */
const nameOf = ([first, last]: [number, number], from = 0): string =>
  first === last ? `${first + from}` : `${first + from}–${last + from}`

interface Props {
  ranks: RanksReport
  /** The round that the timelines show. */
  round: number
  onPick: (round: number, rank?: number) => void
}

/** Ranks against rounds: a steady straggler is a row, and a wandering one is scattered. */
export function HeatMap({ ranks: { heat, roundMs }, round, onPick }: Props): ReactNode {
  const [measure, width] = useWidth()
  const [pointed, setPointed] = useState<{ row: number; column: number }>()
  const { unit, ranks, columns, lateMs } = heat
  const isOfRounds = unit === 'round'
  const most = Math.max(...lateMs.map((row) => Math.max(...row)), isOfRounds ? roundMs * LEAST_SCALE : 1e-3)
  const [cellWidth, cellHeight] = [(width - LABEL_WIDTH) / columns.length, Math.min(24, MOST_HEIGHT / ranks.length)]
  const [gap, height] = [Math.min(cellWidth, cellHeight) > 8 ? 1 : 0, cellHeight * ranks.length]
  const [rowStep, columnStep] = [Math.ceil(14 / cellHeight), Math.ceil(36 / cellWidth)]
  const selected = isOfRounds ? columns.findIndex(([first, last]) => round >= first && round <= last) : -1

  function onKeyDown(event: KeyboardEvent): void {
    const next = columns[selected + ({ ArrowLeft: -1, ArrowRight: 1 }[event.key] ?? NaN)] as
      [number, number] | undefined
    if (!next || !isOfRounds) return
    event.preventDefault()
    onPick(next[0])
  }
  const hint = pointed
    ? `Rank ${nameOf(ranks[pointed.row])}, ${unit} ${nameOf(columns[pointed.column], 1)}: ${formatMs(lateMs[pointed.row][pointed.column])} late`
    : `Behind the typical rank, ${unit} by ${unit}`
  const legend = (
    <span className="flex items-center gap-1.5 text-xs text-muted">
      on time
      <span className="h-2.5 w-16 rounded-xs border bg-linear-to-r from-transparent to-wait" aria-hidden />
      {formatMs(most)} late
    </span>
  )
  return (
    <Panel title="Who arrives late" hint={hint} actions={legend}>
      <div ref={measure} style={{ height: height + AXIS_HEIGHT }}>
        {width > 0 && (
          <svg
            role="img"
            aria-label={`How late each rank is in each ${unit}; the table of ranks has the figures`}
            tabIndex={0}
            width={width}
            height={height + AXIS_HEIGHT}
            className="fill-muted text-xs"
            onKeyDown={onKeyDown}
            onPointerLeave={() => setPointed(undefined)}
          >
            <rect x={LABEL_WIDTH} width={width - LABEL_WIDTH} height={height} className="fill-hover/50" />
            {lateMs.map((times, row) => (
              <g key={row} transform={`translate(${LABEL_WIDTH} ${row * cellHeight})`}>
                {row % rowStep === 0 && row + rowStep <= ranks.length && (
                  <text x={-8} y={Math.max(6, cellHeight / 2)} textAnchor="end" dominantBaseline="central">
                    rank {ranks[row][0]}
                  </text>
                )}
                {times.map((ms, column) => (
                  <g
                    key={column}
                    className={isOfRounds ? 'cursor-pointer' : undefined}
                    onPointerEnter={() => setPointed({ row, column })}
                    onClick={() => isOfRounds && onPick(columns[column][0], ranks[row][0])}
                  >
                    <rect
                      x={column * cellWidth}
                      width={cellWidth}
                      height={cellHeight}
                      className="fill-wait stroke-panel"
                      fillOpacity={ms / most}
                      strokeWidth={gap}
                    />
                  </g>
                ))}
              </g>
            ))}
            {columns.map(
              ([first], column) =>
                column % columnStep === 0 && (
                  <text key={first} x={LABEL_WIDTH + (column + 0.5) * cellWidth} y={height + 14} textAnchor="middle">
                    {first + 1}
                  </text>
                ),
            )}
            <text x={LABEL_WIDTH - 8} y={height + 14} textAnchor="end">
              {unit}
            </text>
            {selected >= 0 && (
              <rect
                x={LABEL_WIDTH + selected * cellWidth + 0.5}
                y={0.5}
                width={Math.max(1, cellWidth - 1)}
                height={height - 1}
                className="pointer-events-none fill-none stroke-ink"
              />
            )}
          </svg>
        )}
      </div>
    </Panel>
  )
}
