import { getPriceList } from '@/lib/server/endpoints/explain'

export const GET = getPriceList.handle
