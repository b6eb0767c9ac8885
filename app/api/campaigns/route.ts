import { createCampaign, listCampaigns } from '@/lib/server/endpoints/campaigns'

export const GET = listCampaigns.handle
export const POST = createCampaign.handle
