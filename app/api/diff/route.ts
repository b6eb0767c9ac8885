import { getDiff } from '@/lib/server/endpoints/explain'

export const GET = getDiff.handle
