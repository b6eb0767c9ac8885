import { uploadPlan } from '@/lib/server/endpoints/plans'

export const POST = uploadPlan.handle
