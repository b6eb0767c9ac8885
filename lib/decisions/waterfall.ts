import * as z from 'zod'
import { formatCount, formatMs, signed } from '@/lib/core/format'
import { tidy } from './amounts'
import { isOpen, type Lever } from './lever'
import type { CampaignFields } from './records'

const stepSchema = z.object({
  kind: z
    .enum(['total', 'landed', 'priced', 'gap', 'floor'])
    .describe('a total stands on zero; priced is yet to be measured; a gap is a change that no lever explains'),
  label: z.string(),
  fromMs: z.number(),
  toMs: z.number(),
  figure: z.string().describe('the figure beside the bar'),
  leverId: z.string().optional(),
})
export type Step = z.output<typeof stepSchema>

export const waterfallSchema = z.object({
  steps: z.array(stepSchema),
  startMs: z.number().describe('the baseline or, where that was an estimate, what the first bench found it to be'),
  nowMs: z.number(),
  confirmed: z.boolean().describe('`nowMs` is the latest run itself: no lever has landed since it was set'),
  projectedMs: z.number().describe('what would be left if every open lever saved its price'),
  overdrawn: z
    .boolean()
    .describe('the landed levers claim more than the baseline, or the latest run, holds, so some of them overlap'),
})
type Waterfall = z.output<typeof waterfallSchema>

type Frame = Pick<CampaignFields, 'floor' | 'latest'> & {
  baselineMs: number
  /** When the latest run was set. */ latestAt?: string
}

export const total = (label: string, ms: number, kind: Step['kind'] = 'total'): Step => ({
  kind,
  label,
  fromMs: 0,
  toMs: ms,
  figure: formatMs(ms),
})

export function change(kind: Step['kind'], label: string, fromMs: number, toMs: number, leverId?: string): Step {
  return { kind, label, fromMs, toMs: tidy(toMs), figure: signed(tidy(toMs - fromMs), formatMs), leverId }
}

/** Each step starts where the last one ended. */
function landedSteps(baselineMs: number, levers: readonly Lever[]): Step[] {
  const steps: Step[] = []
  const level = (): number => steps.at(-1)?.toMs ?? baselineMs
  let unmeasured = 0
  for (const { id, title, measured, afterMs, ruledBy } of levers) {
    const label = ruledBy === 'override' ? `${title} (override)` : title
    if (measured) {
      const startMs = afterMs === undefined ? level() : tidy(afterMs + measured.savedMs)
      if (startMs !== level()) steps.push(change('gap', 'Not explained by a lever', level(), startMs))
      steps.push(change('landed', label, startMs, startMs - measured.savedMs, id))
    } else if (afterMs !== undefined) {
      // Only what was left is known, so the levers before it that have no figure share the step.
      const shared = steps.splice(steps.length - unmeasured).map((step) => step.label)
      steps.push(change('landed', [...shared, label].join(' + '), level(), afterMs, id))
    } else {
      steps.push({ ...change('landed', label, level(), level(), id), figure: 'no figure' })
    }
    unmeasured = measured || afterMs !== undefined ? 0 : unmeasured + 1
  }
  return steps
}

export const byPrice = (one: Lever, other: Lever): number =>
  (other.pricing.price?.savedMs ?? -1e15) - (one.pricing.price?.savedMs ?? -1e15)

/** The first lever to land was benched against the baseline's program, and so times what a capture could only estimate. */
function benchedBaseline(baselineMs: number, [first]: readonly Lever[], doubtMs: number): number {
  const beforeMs = first?.attempts.findLast(({ outcome }) => outcome === 'landed')?.beforeMs
  return beforeMs && Math.abs(beforeMs - baselineMs) <= doubtMs ? beforeMs : baselineMs
}

/** From the baseline through each landed lever to today, then through the open prices to the floor. */
export function waterfallOf(
  { baselineMs, floor, latest, latestAt }: Frame,
  levers: readonly Lever[],
  doubtMs = 0,
): Waterfall {
  const landed = levers.filter(({ state }) => state === 'landed').sort((a, b) => a.since.localeCompare(b.since))
  // A run cannot hold the saving of a lever that landed after it.
  const later = latest && latestAt ? landed.filter(({ since }) => since > latestAt) : []
  const startMs = benchedBaseline(baselineMs, landed, doubtMs)
  const steps = [
    total('Baseline', baselineMs),
    ...(startMs === baselineMs ? [] : [total('Baseline, as benched', startMs)]),
    ...landedSteps(startMs, landed.slice(0, landed.length - later.length)),
  ]
  const level = (): number => steps[steps.length - 1].toMs
  const confirmed = latest !== null && later.length === 0
  let overdrawn = level() <= 0
  if (latest && latest.ms !== level()) steps.push(change('gap', 'Not explained by a lever', level(), latest.ms))
  if (latest && !confirmed) {
    steps.push(total('Measured again', latest.ms), ...landedSteps(latest.ms, later))
    overdrawn = level() <= 0
  }
  const nowMs = latest && confirmed ? latest.ms : Math.max(0, level())
  if (steps.length > 1) steps.push(total(confirmed ? 'Now, measured again' : 'Now', nowMs))

  let projectedMs = nowMs
  for (const { id, title, pricing } of levers.filter(isOpen).sort(byPrice)) {
    if (!pricing.price || pricing.price.savedMs <= 0) continue
    const step = change('priced', title, projectedMs, projectedMs - pricing.price.savedMs, id)
    projectedMs = Math.max(0, step.toMs)
    steps.push({ ...step, toMs: projectedMs })
  }
  if (floor) steps.push(total('Floor', floor.ms, 'floor'))
  return { steps, startMs, nowMs, projectedMs, confirmed, overdrawn }
}

const MOST_BARS_IN_A_ROW = 30

/** For a picture: of a long row of levers the first stay, and the rest are one bar. */
export function foldSteps(steps: readonly Step[]): Step[] {
  const folded: Step[] = []
  let inRow = 0
  for (const [index, step] of steps.entries()) {
    const isLever = step.kind === 'landed' || step.kind === 'priced'
    inRow = isLever && step.kind === steps[index - 1]?.kind ? inRow + 1 : 1
    const first = inRow > MOST_BARS_IN_A_ROW ? folded.pop() : undefined
    const label = `${formatCount(inRow - MOST_BARS_IN_A_ROW + 1)} more levers`
    folded.push(first ? change(step.kind, label, first.fromMs, step.toMs) : step)
  }
  return folded
}

/** What follows a step's label where no colour tells a price from a measurement. */
export const pricedMark = ({ kind }: Step): string => (kind === 'priced' ? ' (priced)' : '')

/** Where a step's bar lies, as percentages of the picture's width. */
export function barOfStep({ fromMs, toMs }: Step, fullMs: number): { left: number; width: number } {
  const [low, high] = [Math.min(fromMs, toMs), Math.max(fromMs, toMs)].map((ms) => (100 * Math.max(0, ms)) / fullMs)
  return { left: low, width: high - low }
}

export const extentOf = (steps: readonly Step[], targetMs: number | null): number =>
  steps.reduce((most, { fromMs, toMs }) => Math.max(most, fromMs, toMs), targetMs ?? 0)
