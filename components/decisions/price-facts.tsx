import type { ReactNode } from 'react'
import { Prose } from '@/components/ui/page'
import { WithCode } from '@/components/ui/with-code'
import { formatRange, formatSaving } from '@/lib/decisions/amounts'
import { METHOD_WORDS } from '@/lib/decisions/lever'
import type { Pricing } from '@/lib/decisions/records'
import { WHOLE_RUN } from '@/lib/explain/laps'

/** A price with its arithmetic, or why there can be none. */
export function PriceFacts({ pricing }: { pricing: Pricing }): ReactNode {
  const { price, method, arithmetic, unpriceable, lap } = pricing
  const hasRange = price !== null && price.lowMs !== price.highMs
  return (
    <div className="flex flex-col gap-2">
      <p className="flex flex-wrap items-baseline gap-x-2">
        <span className="text-lg font-semibold tracking-tight">
          {price ? formatRange(price) : unpriceable ? 'Unpriceable' : 'No price'}
        </span>
        <span className="text-muted">
          {hasRange && `around ${formatSaving(price.savedMs)}, `}
          {price && METHOD_WORDS[method]}
          {price && lap && lap !== WHOLE_RUN && <WithCode text={`, aimed at \`${lap}\``} />}
        </span>
      </p>
      {unpriceable && (
        <Prose text={`${unpriceable.reason} Split \`${unpriceable.splitFirst}\` into laps first, and profile again.`} />
      )}
      {arithmetic && (
        <Prose className="border-l-2 pl-3 leading-relaxed wrap-anywhere whitespace-pre-line" text={arithmetic} />
      )}
    </div>
  )
}
