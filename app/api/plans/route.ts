import { createPlan, listPlans } from '@/lib/server/endpoints/plans'

export const GET = listPlans.handle
export const POST = createPlan.handle
