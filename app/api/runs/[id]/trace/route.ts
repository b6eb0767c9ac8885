import { exportTrace } from '@/lib/server/endpoints/timeline'

export const GET = exportTrace.handle
