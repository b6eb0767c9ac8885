import { getAuthor } from '@/lib/server/endpoints/decisions'

export const GET = getAuthor.handle
