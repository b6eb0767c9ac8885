import { launchBench, listBenches } from '@/lib/server/endpoints/benches'

export const POST = launchBench.handle
export const GET = listBenches.handle
