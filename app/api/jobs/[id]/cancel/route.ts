import { cancelJob } from '@/lib/server/endpoints/jobs'

export const POST = cancelJob.handle
