import { createLever } from '@/lib/server/endpoints/campaigns'

export const POST = createLever.handle
