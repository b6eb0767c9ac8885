import { getPrice } from '@/lib/server/endpoints/explain'

export const GET = getPrice.handle
