import { deletePlan, getPlan } from '@/lib/server/endpoints/plans'

export const GET = getPlan.handle
export const DELETE = deletePlan.handle
