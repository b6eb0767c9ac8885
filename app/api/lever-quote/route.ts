import { getQuote } from '@/lib/server/endpoints/campaigns'

export const GET = getQuote.handle
