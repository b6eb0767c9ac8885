import { getImport } from '@/lib/server/endpoints/imports'

export const GET = getImport.handle
