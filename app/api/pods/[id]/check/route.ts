import { checkPod } from '@/lib/server/endpoints/pods'

export const POST = checkPod.handle
