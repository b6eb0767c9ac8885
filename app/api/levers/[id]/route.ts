import { getLever } from '@/lib/server/endpoints/campaigns'

export const GET = getLever.handle
