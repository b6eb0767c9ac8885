import { measureModel } from '@/lib/server/endpoints/models'

export const POST = measureModel.handle
