import { z } from 'zod'
import { SIDES } from './model'

// What the engine and the probe measure, as this folder needs it. Event files are checked against these.

const amount = z.number().min(0)
const readings = z.array(z.number().positive()).min(1).max(10_000)
const linkReadings = z.object({
  pageableGbPerS: readings,
  pinnedGbPerS: readings,
  latencyS: readings,
  /** A pageable copy into pages that have never been touched. */
  freshGbPerS: readings.optional(),
})

export const probeReadingsSchema = z.object({ h2d: linkReadings, d2h: linkReadings, syncLatencyS: readings })
export type ProbeReadings = z.infer<typeof probeReadingsSchema>

const trafficSchema = z.object({
  from: z.string(),
  to: z.string(),
  buffer: z.string(),
  bytes: amount,
  count: amount,
  pinned: z.boolean(),
  crossedBytes: amount,
  crossedS: amount,
})
export type Traffic = z.infer<typeof trafficSchema>

/** The part of a fit's report that says where its time went. */
export const fitTimingSchema = z.object({
  fitS: amount,
  modelHash: z.string(),
  /** The placeable nodes; the others are on the host. */
  placement: z.record(z.string(), z.enum(SIDES)),
  nodeSeconds: z.record(z.string(), z.number()),
  edges: z.array(trafficSchema),
})
export type FitTiming = z.infer<typeof fitTimingSchema>

/** One placement, fitted a few times over. */
export const trialSchema = z.object({
  /** The fit whose time is the median. Of its edges, only those that crossed. */
  typical: fitTimingSchema,
  fitS: z.array(amount).min(1),
  modelHashes: z.array(z.string()).min(1),
})
export type Trial = z.infer<typeof trialSchema>
