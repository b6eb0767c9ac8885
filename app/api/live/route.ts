import { followChanges } from '@/lib/server/endpoints/live'

export const GET = followChanges.handle
