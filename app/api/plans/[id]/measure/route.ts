import { measurePlan } from '@/lib/server/endpoints/plans'

export const POST = measurePlan.handle
