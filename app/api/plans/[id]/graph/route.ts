import { getPlanGraph } from '@/lib/server/endpoints/plans'

export const GET = getPlanGraph.handle
