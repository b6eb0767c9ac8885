import { getMeasuredModel, measureModel } from '@/lib/server/endpoints/models'

export const POST = measureModel.handle
export const GET = getMeasuredModel.handle
