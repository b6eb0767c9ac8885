import { listExamples, removeExamples } from '@/lib/server/endpoints/examples'

export const GET = listExamples.handle
export const DELETE = removeExamples.handle
