import { getExplanation } from '@/lib/server/endpoints/explain'

export const GET = getExplanation.handle
