import { resumeJob } from '@/lib/server/endpoints/pods'

export const POST = resumeJob.handle
