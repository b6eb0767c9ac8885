import { listRuns } from '@/lib/server/endpoints/runs'

export const GET = listRuns.handle
