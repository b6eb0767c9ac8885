import { priceModelMoves } from '@/lib/server/endpoints/models'

export const GET = priceModelMoves.handle
