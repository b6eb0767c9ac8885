import { createModel, listModels } from '@/lib/server/endpoints/models'

export const GET = listModels.handle
export const POST = createModel.handle
