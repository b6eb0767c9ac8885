import * as z from 'zod'
import { checkSchema, sampleSchema } from '@/lib/bench/samples'
import { stored } from '@/lib/core/stored'
import { fixSchema } from '@/lib/fixes/fix'
import { programSchema, recordEventSchemas, recordSpecSchema } from '@/lib/record/spec'

/** The fixes that can be applied from outside. Each is a module of python/lapbook_hooks/speedups. */
export const APPLIED_IDS = [
  'resident-data',
  'device-transforms',
  'loader-workers',
  'pinned-upload',
  'overlap-upload',
  'host-sync',
  'fused-optimizer',
  'cuda-graph',
  'graph-optimizer',
  'channels-last',
  'cudnn-benchmark',
  'align-shapes',
  'tf32',
  'mixed-precision',
  'torch-compile',
] as const
export type AppliedId = (typeof APPLIED_IDS)[number]

export const DEFAULT_BUDGET_S = 300

const ownFixSchema = z.strictObject({
  id: z.string().regex(/^[\w.-]{1,80}$/, 'may hold only letters, digits, dots, dashes and underscores'),
  source: z.string().max(100_000).describe('Python, which runs as soon as PyTorch is imported'),
})

export const tuneSpecSchema = z.strictObject({
  name: z.string().trim().min(1).max(200),
  program: programSchema,
  loop: recordSpecSchema.shape.loop,
  exact: z.boolean().default(false).describe('try no fix that lowers the precision or changes the rounding'),
  budgetS: z.number().min(10).max(86_400).default(DEFAULT_BUDGET_S).describe('how long the whole tune may take'),
  only: z.array(z.string()).optional().describe('the ids of the fixes to consider; all by default'),
  own: z.array(ownFixSchema).max(20).default([]).describe("fixes of the user's own, to be judged like the others"),
})
export type TuneSpec = z.output<typeof tuneSpecSchema>
export const storedSpec = stored("a tune's spec", tuneSpecSchema)

const settingsSchema = z.record(z.string(), z.union([z.number(), z.string()]))

/** A fix with its price, and what applies it. */
export const offerSchema = fixSchema.omit({ spans: true, parameters: true }).extend({
  id: z.string(),
  settings: settingsSchema.describe('what its module is given'),
  neededSettings: settingsSchema.optional().describe('the same, for the fix that it needs'),
})
export type Offer = z.output<typeof offerSchema>

export type Part = Pick<Offer, 'id' | 'settings'>

/** What is switched on for these, in order. */
export const partsOf = (offers: Offer[]): Part[] =>
  offers.flatMap(({ id, settings, needs, neededSettings = {} }) => [
    ...(needs ? [{ id: needs, settings: neededSettings }] : []),
    { id, settings },
  ])

export const partIdsOf = (offers: Offer[]): string[] => partsOf(offers).map(({ id }) => id)

/** What leaves the precision alone. The fix that another needs always does, even where their pair does not. */
export const exactOf = (offers: Offer[]): Offer[] =>
  offers.flatMap((offer) => {
    const { needs, neededSettings = {}, ...second } = offer
    if (!offer.changesNumerics) return offer
    return needs ? { ...second, id: needs, settings: neededSettings, changesNumerics: false } : []
  })

/** Tells a pair from the same fix alone. */
export const nameOf = (offer: Offer): string => partIdsOf([offer]).join(' + ')

export const lossesSchema = z.array(z.number().nullable()).describe('one a backward pass; null is not finite')
export type Losses = z.output<typeof lossesSchema>

const armSchema = z.object({
  fixes: z.array(z.string()),
  peakBytes: z.number().nullish().describe("the most that PyTorch's allocator held on the device"),
  setupS: z.number().optional().describe('from the import of PyTorch to a steady pace, less its rounds at that pace'),
  losses: lossesSchema,
})

/** All that one bench gathered. */
export const trialSchema = z.object({
  samples: z.array(sampleSchema),
  check: checkSchema.optional().describe('absent if time ran out first'),
  checkedRounds: z.int(),
  before: armSchema,
  after: armSchema,
  remarks: z.array(z.string()).describe('where a fix left the program as it was'),
})
export type Trial = z.output<typeof trialSchema>

export const CONFIRMATIONS = ['whole', 'exact'] as const
export type Confirmation = (typeof CONFIRMATIONS)[number]

export const tuneEventSchemas = {
  ...recordEventSchemas,
  /** The capture that was sent under this number is of the program with these fixes. */
  recorded: z.object({ capture: z.int(), fixes: z.array(z.string()), roundMs: z.number(), isEager: z.boolean() }),
  /** Priced and registered. `roundMs` is the round that it would shorten. */
  lever: z.object({ lever: z.int(), offer: offerSchema, capture: z.int(), roundMs: z.number() }),
  trying: z.object({ lever: z.int() }),
  tried: z.object({ lever: z.int(), trial: trialSchema }),
  /** A fresh bench against the original. */
  confirmed: z.object({ of: z.enum(CONFIRMATIONS), trial: trialSchema }),
  /** It had landed, and the last bench did not bear it out. */
  dropped: z.object({ lever: z.int(), reason: z.string() }),
}
type Schemas = typeof tuneEventSchemas
export type TuneEvent = { [Type in keyof Schemas]: { type: Type } & z.output<Schemas[Type]> }[keyof Schemas]
export type TuneEventOf<Type extends keyof Schemas> = TuneEvent & { type: Type }
