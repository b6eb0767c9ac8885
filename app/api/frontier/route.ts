import { getFrontier } from '@/lib/server/endpoints/benches'

export const GET = getFrontier.handle
