import { previewUpload } from '@/lib/server/endpoints/uploads'

export const GET = previewUpload.handle
