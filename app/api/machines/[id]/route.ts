import { getMachine } from '@/lib/server/endpoints/pods'

export const GET = getMachine.handle
