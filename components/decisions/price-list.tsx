import type { ReactNode } from 'react'
import { numberColumn, Table, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { MISSING } from '@/lib/core/format'
import { formatRange } from '@/lib/decisions/amounts'
import { describeCriterion } from '@/lib/decisions/criterion'
import { METHOD_WORDS, type Lever } from '@/lib/decisions/lever'
import { leverHref, StateBadge, TitleLink } from './marks'

const COLUMNS: Column<Lever>[] = [
  wideColumn('Lever', ({ id, title }) => <TitleLink href={leverHref(id)}>{title}</TitleLink>),
  textColumn('State', ({ state, ruledBy }) => <StateBadge state={state} ruledBy={ruledBy} />),
  numberColumn('Should save', ({ pricing }) => (
    <span title={METHOD_WORDS[pricing.method]}>{formatRange(pricing.price)}</span>
  )),
  textColumn('Kill criterion', ({ criterion }) => describeCriterion(criterion), 'text-muted'),
  numberColumn('Did save', ({ measured }) => formatRange(measured)),
  numberColumn('Benches', ({ attempts }) => attempts.length || MISSING, 'text-muted'),
]

export function PriceList({ levers, action }: { levers: Lever[]; action?: (lever: Lever) => ReactNode }): ReactNode {
  const actions: Column<Lever>[] = action ? [numberColumn(<span className="sr-only">Next</span>, action)] : []
  return <Table isList label="Price list" rows={levers} columns={[...COLUMNS, ...actions]} rowKey={({ id }) => id} />
}
