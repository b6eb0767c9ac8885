import { deleteUpload } from '@/lib/server/endpoints/uploads'

export const DELETE = deleteUpload.handle
