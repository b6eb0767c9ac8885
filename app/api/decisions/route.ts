import { createDecision, listDecisions } from '@/lib/server/endpoints/decisions'

export const GET = listDecisions.handle
export const POST = createDecision.handle
