import { amendCampaign } from '@/lib/server/endpoints/campaigns'

export const POST = amendCampaign.handle
