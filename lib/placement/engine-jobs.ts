import * as z from 'zod'
import { describeData, fitDataSchema, givenNameSchema } from '@/lib/engine/fit-spec'
import { fitReportSchema } from '@/lib/engine/report'
import { fitSettingsSchema, NODES, type Placement, type Side } from '@/lib/engine/settings'
import { SIDES } from './model'

const repeatsSchema = z.int().min(1).max(99).default(3).meta({
  title: 'Repeats',
  description: 'fits of each placement, of which the median counts',
})

export const placementsSpecSchema = z.strictObject({
  data: fitDataSchema,
  settings: fitSettingsSchema.prefault({}),
  name: givenNameSchema,
  /** The model that the placements check. Without one, the job first measures what a new one needs. */
  modelId: z.string().optional(),
  placements: z.union([z.literal('all'), z.array(z.record(z.enum(NODES), z.enum(SIDES))).max(64)]).default([]),
  repeats: repeatsSchema,
})
export type PlacementsSpec = z.output<typeof placementsSpecSchema>

export const nameOfModel = ({ name, data }: Pick<PlacementsSpec, 'name' | 'data'>): string =>
  name ?? `The engine on ${describeData(data)}`

export function placementOf(sideOf: (node: number) => Side): Placement {
  return Object.fromEntries(NODES.map((node, index) => [node, sideOf(index)])) as Placement
}

export function everyPlacement(): Placement[] {
  return Array.from({ length: 2 ** NODES.length }, (_, mask) =>
    placementOf((node) => ((mask >> node) & 1 ? 'host' : 'device')),
  )
}

const nodeId = z.string()

/** The part of a fit's report that says where its time went. Nodes go by name, as a model's do. */
export const fitTimingSchema = fitReportSchema
  .pick({ fitS: true, modelHash: true })
  .extend({
    placement: z.record(nodeId, z.enum(SIDES)),
    nodeSeconds: z.record(nodeId, z.number()),
    edges: z.array(fitReportSchema.shape.edges.element.extend({ from: nodeId, to: nodeId })),
  })
  .refine(
    ({ fitS, edges }) =>
      fitS >= 0 && edges.every((edge) => Math.min(edge.bytes, edge.count, edge.crossedBytes, edge.crossedS) >= 0),
    'a time or a size is negative',
  )
export type FitTiming = z.output<typeof fitTimingSchema>

/** One placement, fitted a few times over. */
export const trialSchema = z.object({
  typical: fitTimingSchema.describe('the fit whose time is the median; of its edges, only those that crossed'),
  fitS: z.array(z.number().min(0)).min(1),
  modelHashes: z.array(z.string()).min(1),
})
export type Trial = z.output<typeof trialSchema>

const fitNumber = z.int().min(0)

/** The fits that a model comes from. Of each placement's repeats, the median one is the run `fit`. */
export const sidesMeasuredSchema = z.object({
  type: z.literal('sides-measured'),
  sides: z.array(z.object({ fit: fitNumber, timings: z.array(fitTimingSchema).min(1) })).min(1),
})
export const placementTriedSchema = z.object({
  type: z.literal('placement-tried'),
  trial: trialSchema,
  fit: fitNumber.optional(),
})
export type PlacementEvent = z.output<typeof sidesMeasuredSchema | typeof placementTriedSchema>
