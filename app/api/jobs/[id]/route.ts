import { getJob } from '@/lib/server/endpoints/jobs'

export const GET = getJob.handle
