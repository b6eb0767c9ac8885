import { launchLadder, listLadders } from '@/lib/server/endpoints/benches'

export const POST = launchLadder.handle
export const GET = listLadders.handle
