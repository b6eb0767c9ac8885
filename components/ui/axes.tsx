import type { ScaleContinuousNumeric } from 'd3'
import type { ReactNode } from 'react'

export type Scale = ScaleContinuousNumeric<number, number>

interface AxisProps {
  scale: Scale
  format?: (value: number) => string
  /** Only whole numbers get a tick. */
  integer?: boolean
  /** How far grid lines reach into the plot. */
  grid?: number
}

export const seriesColor = (index: number): string => `var(--color-series-${(index % 8) + 1})`

function ticksOf({ scale, format, integer }: AxisProps, pixelsPerTick: number): { at: number; text: string }[] {
  const [from, to] = scale.range()
  const count = Math.max(2, Math.abs(to - from) / pixelsPerTick)
  const plain = scale.tickFormat(count, 'base' in scale ? ',~g' : ',~f')
  // A log scale thins its labels by formatting some ticks as nothing.
  const values = scale.ticks(count).filter((value) => plain(value) !== '' && (!integer || Number.isInteger(value)))
  // Within one decade it thins none, and they crowd towards the top.
  const spaced: number[] = []
  for (const value of values) {
    const last = spaced.at(-1)
    if (last === undefined || Math.abs(scale(value) - scale(last)) >= pixelsPerTick / 2) spaced.push(value)
  }
  return spaced.map((value) => ({ at: scale(value), text: (format ?? plain)(value) }))
}

/** A horizontal axis at height `y`; the scale's range is in the SVG's own pixels. */
export function AxisBottom({ y, label, ...axis }: AxisProps & { y: number; label?: string }): ReactNode {
  const [left, right] = axis.scale.range()
  return (
    <g transform={`translate(0,${y})`} className="fill-muted text-[11px]" textAnchor="middle" aria-hidden>
      {ticksOf(axis, 90).map(({ at, text }) => (
        <g key={at} transform={`translate(${at},0)`}>
          <line y1={-(axis.grid ?? 0)} y2={4} className="stroke-line" />
          <text y={16}>{text}</text>
        </g>
      ))}
      <line x1={left} x2={right} className="stroke-line-strong" />
      {label && (
        <text x={(left + right) / 2} y={31}>
          {label}
        </text>
      )}
    </g>
  )
}

/** A vertical axis at `x`. */
export function AxisLeft({ x, ...axis }: AxisProps & { x: number }): ReactNode {
  return (
    <g transform={`translate(${x},0)`} className="fill-muted text-[11px]" textAnchor="end" aria-hidden>
      {ticksOf(axis, 42).map(({ at, text }) => (
        <g key={at} transform={`translate(0,${at})`}>
          <line x2={axis.grid ?? 0} className="stroke-line" />
          <text x={-7} dy="0.32em">
            {text}
          </text>
        </g>
      ))}
    </g>
  )
}
