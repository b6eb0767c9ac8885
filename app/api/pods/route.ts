import { listPods } from '@/lib/server/endpoints/pods'

export const GET = listPods.handle
