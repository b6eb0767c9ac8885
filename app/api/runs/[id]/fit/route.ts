import { getFit } from '@/lib/server/endpoints/fits'

export const GET = getFit.handle
