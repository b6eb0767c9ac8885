import { probePod } from '@/lib/server/endpoints/models'

export const POST = probePod.handle
