import { deleteModel, getModel } from '@/lib/server/endpoints/models'

export const GET = getModel.handle
export const DELETE = deleteModel.handle
