import { importUpload } from '@/lib/server/endpoints/imports'

export const POST = importUpload.handle
