import { getWindow } from '@/lib/server/endpoints/timeline'

export const GET = getWindow.handle
