import { deriveModelFromRuns } from '@/lib/server/endpoints/models'

export const POST = deriveModelFromRuns.handle
