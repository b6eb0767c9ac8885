import { deleteRun, getRun } from '@/lib/server/endpoints/runs'

export const GET = getRun.handle
export const DELETE = deleteRun.handle
