import clsx from 'clsx'
import type { ReactNode } from 'react'
import { Keys } from '@/components/explain/bars'
import { formatMs } from '@/lib/core/format'
import { barOfStep, extentOf, foldSteps, type Step } from '@/lib/decisions/waterfall'
import { leverHref, TitleLink } from './marks'

const LOOKS: Record<Step['kind'], { bar: string; legend: string }> = {
  total: { bar: 'bg-work', legend: 'total time' },
  landed: { bar: 'bg-good', legend: 'saved, as measured' },
  priced: { bar: 'border border-dashed border-accent bg-accent/10', legend: 'still to try, as priced' },
  gap: { bar: 'hatch', legend: 'unexplained' },
  floor: { bar: 'bg-host', legend: 'floor' },
}

export function Waterfall({ steps: all, targetMs }: { steps: Step[]; targetMs: number | null }): ReactNode {
  const steps = foldSteps(all)
  const fullMs = extentOf(steps, targetMs)
  const at = (ms: number): string => `${(100 * Math.max(0, ms)) / fullMs}%`
  const keys = steps.map(({ kind }) => [LOOKS[kind].legend, `size-2.5 ${LOOKS[kind].bar}`] as const)
  return (
    <figure>
      <ol
        aria-label="Waterfall"
        className="grid grid-cols-[fit-content(min(26rem,45%))_1fr_max-content] gap-x-2 md:gap-x-4"
      >
        {steps.map((step, index) => {
          const { kind, label, figure, leverId, toMs } = step
          const { left, width } = barOfStep(step, fullMs)
          const isJoined = index < steps.length - 1 && steps[index + 1].kind !== 'floor'
          return (
            <li key={index} className="col-span-3 grid min-h-8 grid-cols-subgrid items-center">
              <span
                className={clsx(
                  'min-w-0 py-0.5 leading-tight wrap-anywhere',
                  kind === 'gap' && 'text-muted',
                  !leverId && kind !== 'gap' && 'font-semibold',
                )}
              >
                {leverId ? <TitleLink href={leverHref(leverId)}>{label}</TitleLink> : label}
              </span>
              <span className="relative h-full" title={`Leaves ${formatMs(toMs)}`}>
                <span
                  className={clsx('absolute top-1/2 h-5 min-w-px -translate-y-1/2 rounded-xs', LOOKS[kind].bar)}
                  style={{ left: `${left}%`, width: `${width}%` }}
                />
                {isJoined && (
                  <span className="absolute -bottom-1.5 h-3 border-l border-line-strong" style={{ left: at(toMs) }} />
                )}
                {targetMs !== null && (
                  <span
                    className="absolute inset-y-0 border-l border-dashed border-ink"
                    style={{ left: at(targetMs) }}
                  />
                )}
              </span>
              <span className={clsx('text-right', kind === 'priced' || kind === 'gap' ? 'text-muted' : 'font-medium')}>
                {figure}
              </span>
            </li>
          )
        })}
      </ol>
      <figcaption className="flex flex-wrap gap-x-4 pt-2 text-xs text-muted">
        <Keys of={Object.fromEntries(keys)} />
        {targetMs !== null && (
          <Keys of={{ [`target, ${formatMs(targetMs)}`]: 'h-3 rounded-none! border-l border-dashed border-ink' }} />
        )}
      </figcaption>
    </figure>
  )
}
