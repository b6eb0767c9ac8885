import * as z from 'zod'
import { formatMs, formatPercent, joinRange } from '@/lib/core/format'
import { whereSchema } from '@/lib/operators/report'

/** Raise this when the fixes of the same spans would differ: kept ones are then made again. */
export const FIXES_VERSION = 2

export const FIX_IDS = [
  'loader-workers',
  'pinned-upload',
  'host-sync',
  'fused-optimizer',
  'tf32',
  'mixed-precision',
  'cuda-graph',
  'torch-compile',
  'channels-last',
  'align-shapes',
  'allocation-in-loop',
  'compilation-in-loop',
  'uneven-data',
  'rank-0-logging',
  'no-sync',
  'bucket-size',
] as const
export type FixId = (typeof FIX_IDS)[number]

export const fixSchema = z.object({
  id: z.enum(FIX_IDS),
  title: z.string(),
  where: whereSchema.nullable().describe("the line to change; in an imported trace, its function's first line"),
  savedMs: z.number().describe('for one round, applied alone, or with what it `needs`'),
  lowMs: z.number(),
  highMs: z.number(),
  changesNumerics: z.boolean(),
  needs: z
    .string()
    .optional()
    .describe('the id of a fix without which it gains little; its price and its texts are of both'),
  change: z.string().describe('what to write; code stands between backticks'),
  evidence: z.string().describe('what the run shows, and what the price assumes'),
  spans: z
    .object({ rows: z.array(z.int()), startNs: z.number(), endNs: z.number() })
    .describe('an example on the timeline'),
  parameters: z.record(z.string(), z.number()).describe('the figures in `change`, such as `workers`'),
})
export type Fix = z.output<typeof fixSchema>

export const fixesSchema = z.object({
  fixes: z.array(fixSchema).describe('best first; they overlap, so their prices do not add up'),
  fixBasis: z
    .object({ roundMs: z.number().describe('without the profiler'), rounds: z.int() })
    .nullable()
    .describe('what they are priced on; a run without a loop is one round. Null if the run is not of PyTorch'),
})
export type FixReport = z.output<typeof fixesSchema>

/** A smaller share of a round is lost in the noise of any bench. */
export const MIN_FIX_SHARE = 0.01

/** The least doubt of any price, for what its fix's assumptions leave out. */
const UNFORESEEN = { ofSaving: 0.1, ofRound: 0.003 }

type Range = Pick<Fix, 'savedMs' | 'lowMs' | 'highMs'>

/** Widens a quote by the savings under other assumptions. What the capture leaves open, and those, err independently. */
export function withAssumptions({ savedMs, lowMs, highMs }: Range, othersMs: number[], roundMs: number): Range {
  const unforeseen = Math.abs(savedMs) * UNFORESEEN.ofSaving + roundMs * UNFORESEEN.ofRound
  const below = Math.hypot(unforeseen, savedMs - lowMs, savedMs - Math.min(savedMs, ...othersMs))
  const above = Math.hypot(unforeseen, highMs - savedMs, Math.max(savedMs, ...othersMs) - savedMs)
  return { savedMs, lowMs: savedMs - below, highMs: Math.max(savedMs, Math.min(roundMs, savedMs + above)) }
}

export const formatFixRange = ({ lowMs, highMs }: Fix): string => joinRange(formatMs(lowMs), formatMs(highMs))

/** "4.0 ms a round, 5% (3.1–4.9 ms)" */
export function describeSaving(fix: Fix, { roundMs, rounds }: NonNullable<FixReport['fixBasis']>): string {
  const amount = `${formatMs(fix.savedMs)}${rounds > 1 ? ' a round' : ''}`
  return `${amount}, ${formatPercent(fix.savedMs / roundMs, 0)} (${formatFixRange(fix)})`
}

export const NO_FIX = 'No fix that Lapbook knows would save 1% of a round.'
