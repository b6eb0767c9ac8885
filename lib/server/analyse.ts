import type { Explanation } from '@/lib/analysis/explanation'
import type { Price } from '@/lib/analysis/price'
import type { PriceListRow } from '@/lib/analysis/price-list'
import { explainRun, findExplanation, isLargeRun, priceListOfRun, priceRun } from '@/lib/ledger/explanations'
import { runCommand } from './run-command'

// The analysis of a large run would hold up other requests, so a command does it in another process.

interface Subject {
  id: string
  skipRounds: number
}

const argsOf = ({ id, skipRounds }: Subject): string[] => [id, `--skip-rounds=${skipRounds}`]

export async function explanationFor(subject: Subject): Promise<Explanation> {
  const { id, skipRounds } = subject
  if (!(await isLargeRun(id))) return explainRun(id, { skipRounds })
  return (await findExplanation(id, skipRounds)) ?? runCommand<Explanation>(['explain', ...argsOf(subject)])
}

export async function priceFor(subject: Subject, scales: string[], signal?: AbortSignal): Promise<Price> {
  if (!(await isLargeRun(subject.id))) return priceRun(subject.id, scales, subject)
  return runCommand<Price>(['price', ...argsOf(subject), ...scales.map((scale) => `--scale=${scale}`)], signal)
}

export async function priceListFor(subject: Subject, signal?: AbortSignal): Promise<PriceListRow[]> {
  if (!(await isLargeRun(subject.id))) return priceListOfRun(subject.id, subject)
  return (await runCommand<{ rows: PriceListRow[] }>(['price', ...argsOf(subject), '--list'], signal)).rows
}
