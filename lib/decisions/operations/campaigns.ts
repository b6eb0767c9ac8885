import * as z from 'zod'
import { fileNameOf } from '@/lib/core/file-name'
import { pagingShape } from '@/lib/core/paging'
import { defineOperation, idInput, noOutput } from '@/lib/platform/operations/operation'
import { campaignExcerptSchema, campaignListSchema, campaignPageSchema } from '../answers'
import { calibrationSchema } from '../calibration'
import { excerptOf } from '../excerpt'
import { calibrationQuerySchema, campaignChangeSchema, campaignQuerySchema, newCampaignSchema } from '../requests'
import * as campaigns from '../store/campaigns'
import { getDecision } from '../store/decisions'

export const listCampaigns = defineOperation({
  route: 'GET /api/campaigns',
  summary: 'List campaigns, newest first',
  input: campaignQuerySchema,
  output: campaignListSchema,
  handler: campaigns.listCampaigns,
})

export const createCampaign = defineOperation({
  route: 'POST /api/campaigns',
  summary: 'Start a campaign',
  input: newCampaignSchema,
  output: idInput,
  handler: campaigns.createCampaign,
})

export const getCampaign = defineOperation({
  route: 'GET /api/campaigns/{id}',
  summary: 'A campaign with its waterfall, price list, next step, decisions and evidence',
  input: idInput,
  output: campaignPageSchema,
  isHeavy: ({ id }) => campaigns.isLargeCampaign(id),
  handler: ({ id }) => campaigns.getCampaign(id),
})

export const getCampaignExcerpt = defineOperation({
  route: 'GET /api/campaigns/{id}/excerpt',
  summary: 'The same with one page of its levers, and long rows of its waterfall folded',
  input: idInput.extend({
    ...pagingShape('levers'),
    search: z.string().max(200).default('').describe("part of a lever's title, or a state"),
  }),
  output: campaignExcerptSchema,
  isHeavy: ({ id }) => campaigns.isLargeCampaign(id),
  handler: async ({ id, ...query }) => excerptOf(await campaigns.getCampaign(id), query),
})

export const amendCampaign = defineOperation({
  route: 'POST /api/campaigns/{id}/amendments',
  summary: "Change a campaign's name, target, floor, notes or latest run, or archive it; an empty text clears a field",
  input: campaignChangeSchema.extend(idInput.shape),
  output: noOutput,
  handler: ({ id, ...change }) => campaigns.amendCampaign(id, change),
})

export const getCampaignReport = defineOperation({
  route: 'GET /api/campaigns/{id}/report',
  summary: 'A campaign as one self-contained HTML page',
  input: idInput,
  output: { contentType: 'text/html; charset=utf-8' },
  async handler({ id }) {
    const { reportHtml } = await import('../export/report')
    const campaign = await campaigns.getCampaign(id)
    const decisions = await Promise.all(campaign.decisions.map((decision) => getDecision(decision.id)))
    return { name: fileNameOf(campaign.name, '-report.html'), body: reportHtml(campaign, decisions) }
  },
})

export const getPriceListCsv = defineOperation({
  route: 'GET /api/campaigns/{id}/csv',
  summary: "A campaign's price list as CSV",
  input: idInput,
  output: { contentType: 'text/csv; charset=utf-8' },
  async handler({ id }) {
    const { priceListCsv } = await import('../export/csv')
    const campaign = await campaigns.getCampaign(id)
    return { name: fileNameOf(campaign.name, '-prices.csv'), body: priceListCsv(campaign) }
  },
})

export const getCalibration = defineOperation({
  route: 'GET /api/calibration',
  summary: 'Priced against measured, for every lever',
  input: calibrationQuerySchema,
  output: calibrationSchema.extend({ exampleCampaigns: z.int() }),
  handler: campaigns.getCalibration,
})
