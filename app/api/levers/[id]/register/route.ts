import { registerLever } from '@/lib/server/endpoints/campaigns'

export const POST = registerLever.handle
