import { reportStoredPlan } from '@/lib/server/endpoints/plans'

export const POST = reportStoredPlan.handle
