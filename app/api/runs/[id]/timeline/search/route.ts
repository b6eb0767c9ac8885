import { searchSpans } from '@/lib/server/endpoints/timeline'

export const GET = searchSpans.handle
