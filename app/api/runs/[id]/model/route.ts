import { downloadModel } from '@/lib/server/endpoints/fits'

export const GET = downloadModel.handle
