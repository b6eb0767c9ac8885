import { listResults } from '@/lib/server/endpoints/benches'

export const GET = listResults.handle
