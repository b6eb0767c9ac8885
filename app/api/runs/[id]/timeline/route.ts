import { getTimeline } from '@/lib/server/endpoints/timeline'

export const GET = getTimeline.handle
