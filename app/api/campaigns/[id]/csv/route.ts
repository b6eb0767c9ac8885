import { getPriceListCsv } from '@/lib/server/endpoints/campaigns'

export const GET = getPriceListCsv.handle
