import { openExample } from '@/lib/server/endpoints/examples'

export const POST = openExample.handle
