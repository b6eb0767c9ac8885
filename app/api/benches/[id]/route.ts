import { deleteBench, getBench } from '@/lib/server/endpoints/benches'

export const GET = getBench.handle
export const DELETE = deleteBench.handle
