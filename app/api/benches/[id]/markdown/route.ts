import { getBenchMarkdown } from '@/lib/server/endpoints/benches'

export const GET = getBenchMarkdown.handle
