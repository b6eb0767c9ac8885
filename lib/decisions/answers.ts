/** What the operations answer with: records as their events leave them, with all that they cite. */
import * as z from 'zod'
import { listedBenchSchema } from '@/lib/bench/report'
import { campaignSchema } from './campaign'
import { decisionStateSchema } from './decision'
import { LEVER_STATES, leverSchema } from './lever'
import { DECISION_STATUSES, pricingSchema, stampSchema, summarySchema } from './records'
import { newCampaignSchema } from './requests'

const localId = z.string().nullable().describe('the run or model itself, where this ledger has it')
const evidence = z.object({
  summaries: z.array(summarySchema.extend({ localId })),
  benches: z.array(listedBenchSchema),
})
export type Evidence = z.output<typeof evidence>

const listedDecisionSchema = stampSchema.extend({
  id: z.string(),
  label: z.string().describe('its number, as people cite it'),
  title: z.string(),
  status: z.enum(DECISION_STATUSES),
  example: z.boolean(),
  snippet: z.array(z.string()).optional().describe("the text around a search's matches; every second part matched"),
})
export type ListedDecision = z.output<typeof listedDecisionSchema>
const decisions = z.array(listedDecisionSchema)

export const decisionListSchema = z.object({ decisions, total: z.int() })
export type DecisionList = z.output<typeof decisionListSchema>

export const campaignPageSchema = campaignSchema.extend({ evidence, decisions })
export type CampaignPage = z.output<typeof campaignPageSchema>

export const campaignExcerptSchema = campaignPageSchema.extend({
  leverCount: z.int(),
  foundCount: z.int().describe('the levers that match the search'),
  page: z.int().describe('the last one, where a later was asked for'),
})
export type CampaignExcerpt = z.output<typeof campaignExcerptSchema>

export const listedCampaignSchema = campaignSchema
  .omit({ levers: true, versions: true, steps: true, notes: true })
  .extend({ leverCount: z.int() })
export type ListedCampaign = z.output<typeof listedCampaignSchema>

export const campaignListSchema = z.object({
  campaigns: z.array(listedCampaignSchema),
  total: z.int(),
  archivedCount: z.int(),
})
export type CampaignList = z.output<typeof campaignListSchema>

export const leverPageSchema = leverSchema.extend({
  campaign: campaignSchema.pick({ id: true, name: true, baselineMs: true, rounds: true, example: true }),
  replacedBy: z.string().nullable(),
  evidence,
  decisions,
})
export type LeverPage = z.output<typeof leverPageSchema>

export const decisionPageSchema = listedDecisionSchema.extend({
  ...decisionStateSchema.shape,
  successor: listedDecisionSchema.nullable(),
  supersedes: decisions.describe('the decisions that it replaced'),
  levers: z.array(leverPageSchema),
  campaigns: z.array(campaignSchema.pick({ id: true, name: true })),
  evidence,
})
export type DecisionPage = z.output<typeof decisionPageSchema>

/** A price for a lever that is not stored yet. */
export const quoteSchema = campaignSchema.pick({ baselineMs: true, rounds: true }).extend({
  pricing: pricingSchema,
  title: z.string(),
  campaign: z.union([z.string(), newCampaignSchema]).describe('the one that it would join, or that would be made'),
})
export type Quote = z.output<typeof quoteSchema>

export const refutationSchema = listedDecisionSchema.pick({ id: true, title: true }).extend({
  kind: z.enum(['decision', 'lever']),
  label: z.string().optional(),
  state: z.enum([...DECISION_STATUSES, ...LEVER_STATES]),
  why: z.string(),
})
export type Refutation = z.output<typeof refutationSchema>
