import { escaped } from '@/lib/bench/markdown'
import { formatRange } from './amounts'
import { describeCriterion } from './criterion'
import type { Lever, LeverState } from './lever'
import type { DecisionStatus } from './records'

export interface DecisionDraft {
  title: string
  status?: DecisionStatus
  text: string
  link: string[]
}

const STATUS_OF: Partial<Record<LeverState, DecisionStatus>> = {
  landed: 'adopted',
  refuted: 'refuted',
  killed: 'refuted',
  withdrawn: 'declined',
}

/** The decision that a lever's record suggests. */
export function draftDecision({ id, title, state, why, ruledBy, pricing, criterion, attempts }: Lever): DecisionDraft {
  const verdict = ruledBy === 'override' ? `Overridden to ${state}: ${why}` : why
  const terms = `Price: ${formatRange(pricing.price)}. Kill criterion: ${describeCriterion(criterion)}.`
  return {
    title,
    status: STATUS_OF[state],
    text: [verdict, terms].map(escaped).join('\n\n'),
    link: [id, ...attempts.map(({ bench }) => bench.id), ...pricing.sources],
  }
}
