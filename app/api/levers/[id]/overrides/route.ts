import { overrideLever } from '@/lib/server/endpoints/campaigns'

export const POST = overrideLever.handle
