import { runPlacements } from '@/lib/server/endpoints/models'

export const POST = runPlacements.handle
