import { findRefutations } from '@/lib/server/endpoints/decisions'

export const GET = findRefutations.handle
