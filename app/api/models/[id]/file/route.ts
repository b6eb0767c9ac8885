import { downloadModel } from '@/lib/server/endpoints/models'

export const GET = downloadModel.handle
