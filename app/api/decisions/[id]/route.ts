import { getDecision } from '@/lib/server/endpoints/decisions'

export const GET = getDecision.handle
