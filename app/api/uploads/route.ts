import { createUpload, listUploads } from '@/lib/server/endpoints/uploads'

export const POST = createUpload.handle
export const GET = listUploads.handle
