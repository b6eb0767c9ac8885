import { listWorkloads } from '@/lib/server/endpoints/benches'

export const GET = listWorkloads.handle
