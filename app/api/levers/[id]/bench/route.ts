import { launchAttempt } from '@/lib/server/endpoints/campaigns'

export const POST = launchAttempt.handle
