import { rankPlacements } from '@/lib/server/endpoints/models'

export const GET = rankPlacements.handle
