import { amendDecision } from '@/lib/server/endpoints/decisions'

export const POST = amendDecision.handle
