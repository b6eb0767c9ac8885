import { listJobs } from '@/lib/server/endpoints/pods'

export const GET = listJobs.handle
