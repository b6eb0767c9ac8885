import { getCampaignReport } from '@/lib/server/endpoints/campaigns'

export const GET = getCampaignReport.handle
