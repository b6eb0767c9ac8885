import { z } from 'zod'
import { priceListCsv } from '@/lib/decisions/export/csv'
import {
  calibrationQuerySchema,
  campaignChangeSchema,
  campaignQuerySchema,
  newCampaignSchema,
  newLeverSchema,
  overrideSchema,
  pricingRequestSchema,
  signedSchema,
} from '@/lib/decisions/requests'
import * as campaigns from '@/lib/ledger/decisions/campaigns'
import * as levers from '@/lib/ledger/decisions/levers'
import { quoteLever, replaysLargeRun } from '@/lib/ledger/decisions/quotes'
import { campaignReport } from '@/lib/ledger/decisions/report'
import { podChoiceSchema } from '@/lib/pods/config'
import { launchBench } from '@/lib/supervisor/benches'
import { benchLever } from '@/lib/supervisor/levers'
import { requestedBenchSchema, resolveBench } from '../bench-request'
import { defineEndpoint, download, idInput } from '../endpoint'

const signedId = signedSchema.extend(idInput.shape)

export const listCampaigns = defineEndpoint({
  route: 'GET /api/campaigns',
  summary: 'List campaigns, newest first: `{ campaigns, total }`',
  input: campaignQuerySchema,
  handler: (query) => campaigns.listCampaigns(query),
})

export const createCampaign = defineEndpoint({
  route: 'POST /api/campaigns',
  summary: 'Start a campaign',
  input: newCampaignSchema,
  output: idInput,
  handler: (request) => campaigns.createCampaign(request),
})

export const getCampaign = defineEndpoint({
  route: 'GET /api/campaigns/{id}',
  summary: 'A campaign with its waterfall, price list, next step, decisions and evidence',
  input: idInput,
  handler: ({ id }) => campaigns.getCampaign(id),
})

export const amendCampaign = defineEndpoint({
  route: 'POST /api/campaigns/{id}/amendments',
  summary: "Change a campaign's name, target, floor, notes or latest run; an empty text clears one",
  input: campaignChangeSchema.extend(idInput.shape),
  handler: ({ id, ...change }) => campaigns.amendCampaign(id, change),
})

export const getCampaignReport = defineEndpoint({
  route: 'GET /api/campaigns/{id}/report',
  summary: 'A campaign as one self-contained HTML page',
  input: idInput,
  handler: async ({ id }) => download(await campaignReport(id), `campaign-${id}.html`, 'text/html; charset=utf-8'),
})

export const getPriceListCsv = defineEndpoint({
  route: 'GET /api/campaigns/{id}/csv',
  summary: "A campaign's price list as CSV",
  input: idInput,
  handler: async ({ id }) =>
    download(priceListCsv(await campaigns.getCampaign(id)), `price-list-${id}.csv`, 'text/csv; charset=utf-8'),
})

export const getCalibration = defineEndpoint({
  route: 'GET /api/calibration',
  summary: 'Priced against measured, for every lever',
  input: calibrationQuerySchema,
  handler: (query) => campaigns.getCalibration(query),
})

export const getQuote = defineEndpoint({
  route: 'GET /api/lever-quote',
  summary: 'Price a lever without storing it',
  input: pricingRequestSchema,
  isHeavy: replaysLargeRun,
  handler: (request) => quoteLever(request),
})

export const createLever = defineEndpoint({
  route: 'POST /api/levers',
  summary: 'Price a lever from a what-if, a move or a typed range, and store it; or revise a draft',
  input: newLeverSchema,
  isHeavy: replaysLargeRun,
  handler: (request) => levers.createLever(request),
})

export const getLever = defineEndpoint({
  route: 'GET /api/levers/{id}',
  summary: 'A lever with its price, criterion, state, attempts and overrides',
  input: idInput,
  handler: ({ id }) => levers.getLever(id),
})

export const registerLever = defineEndpoint({
  route: 'POST /api/levers/{id}/register',
  summary: "Freeze a lever's price and kill criterion",
  input: signedId,
  handler: ({ id, author }) => levers.registerLever(id, author),
})

export const launchAttempt = defineEndpoint({
  route: 'POST /api/levers/{id}/bench',
  summary: 'Queue a bench as an attempt at a registered lever: `{ benchId, lever }`',
  input: requestedBenchSchema.extend({ ...signedId.shape, pod: podChoiceSchema }),
  async handler({ id, author, pod: target, ...asked }) {
    const request = await resolveBench(asked)
    return benchLever(
      id,
      ({ title }) => launchBench({ ...request, name: request.name ?? title.slice(0, 200) }, { target }),
      author,
    )
  },
})

export const addAttempt = defineEndpoint({
  route: 'POST /api/levers/{id}/attempts',
  summary: "Count a bench that started after the lever's registration as an attempt",
  input: signedId.extend({ bench: z.string().trim() }),
  handler: ({ id, bench, author }) => levers.addAttempt(id, bench, author),
})

export const overrideLever = defineEndpoint({
  route: 'POST /api/levers/{id}/overrides',
  summary: "Set a lever's state by hand, with a reason",
  input: overrideSchema.extend(idInput.shape),
  handler: ({ id, ...override }) => levers.overrideLever(id, override),
})
