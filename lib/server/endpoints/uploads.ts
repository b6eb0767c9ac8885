import { z } from 'zod'
import { tableOptionsSchema } from '@/lib/engine/data/options'
import { previewTable } from '@/lib/engine/data/read-table'
import * as uploads from '@/lib/ledger/uploads'
import { bodyChunks, defineEndpoint, idInput, noInput } from '../endpoint'

export const createUpload = defineEndpoint({
  route: 'POST /api/uploads',
  summary: 'Keep a table; the body is the file',
  upload: true,
  input: z.object({ name: z.string().min(1).max(255).describe("the file's name") }),
  handler: ({ name }, request) => uploads.saveUpload(name, bodyChunks(request, uploads.MAX_UPLOAD_BYTES)),
})

export const listUploads = defineEndpoint({
  route: 'GET /api/uploads',
  summary: 'The latest uploads',
  input: noInput,
  handler: async () => ({ uploads: await uploads.listUploads() }),
})

export const deleteUpload = defineEndpoint({
  route: 'DELETE /api/uploads/{id}',
  summary: 'Delete an upload; the runs that were fitted on it stay',
  input: idInput,
  handler: ({ id }) => uploads.deleteUpload(id),
})

export const previewUpload = defineEndpoint({
  route: 'GET /api/uploads/{id}/preview',
  summary: "An uploaded table's columns and first rows",
  input: tableOptionsSchema.extend(idInput.shape),
  async handler({ id, ...options }) {
    const upload = await uploads.getUpload(id)
    return previewTable(uploads.uploadPath(upload), { ...options, name: upload.name })
  },
})
