import { downloadPredictions } from '@/lib/server/endpoints/fits'

export const GET = downloadPredictions.handle
