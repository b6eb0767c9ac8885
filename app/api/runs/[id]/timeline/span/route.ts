import { getSpan } from '@/lib/server/endpoints/timeline'

export const GET = getSpan.handle
