import { addAttempt } from '@/lib/server/endpoints/campaigns'

export const POST = addAttempt.handle
