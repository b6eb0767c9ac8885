import { compare } from '@/lib/server/endpoints/benches'

export const GET = compare.handle
