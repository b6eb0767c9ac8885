import { getCampaign } from '@/lib/server/endpoints/campaigns'

export const GET = getCampaign.handle
