import { z } from 'zod'
import { excerptOf } from '@/lib/analysis/excerpt'
import { skipRoundsSchema } from '@/lib/analysis/options'
import { diffRuns } from '@/lib/ledger/explanations'
import { explanationFor, priceFor, priceListFor } from '../analyse'
import { defineEndpoint, idInput } from '../endpoint'

const runInput = idInput.extend(skipRoundsSchema.shape)

export const getExplanation = defineEndpoint({
  route: 'GET /api/runs/{id}/explanation',
  summary: 'Where the time of a run went: laps, findings, kernels, copies and blocking calls',
  input: runInput.extend({ limit: z.int().min(1).default(400).describe('the most rows of each table') }),
  handler: async (input) => excerptOf(await explanationFor(input), input.limit),
})

export const getPrice = defineEndpoint({
  route: 'GET /api/runs/{id}/price',
  summary: 'What a run would save with some laps scaled, and its critical path before and after',
  input: runInput.extend({ scale: z.array(z.string()).default([]).describe('SIDE:LAP=FACTOR; repeat it for several') }),
  handler: (input, { signal }) => priceFor(input, input.scale, signal),
})

export const getPriceList = defineEndpoint({
  route: 'GET /api/runs/{id}/price-list',
  summary: 'What deleting each of the longest pieces of work would save',
  input: runInput,
  handler: async (input, { signal }) => ({ rows: await priceListFor(input, signal) }),
})

export const getDiff = defineEndpoint({
  route: 'GET /api/diff',
  summary: 'The change in wall time from one run to another, lap by lap',
  input: skipRoundsSchema.extend({ before: z.string(), after: z.string() }),
  handler: ({ before, after, skipRounds }) => diffRuns(before, after, { skipRounds }),
})
