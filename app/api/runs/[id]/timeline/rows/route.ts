import { getRows } from '@/lib/server/endpoints/timeline'

export const GET = getRows.handle
