import { createHash } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { NotFoundError } from '@/lib/errors'
import { newId } from '@/lib/ids'
import { homeFolder } from '@/lib/paths'
import { announce } from './changes'
import { ledger } from './client'
import type { Upload } from './generated/client'
import { withScratch } from './scratch'

export type { Upload }

export const MAX_UPLOAD_BYTES = 64e9

export function uploadPath({ hash }: { hash: string }): string {
  return join(homeFolder('uploads'), hash)
}

/** Streams a file into the data folder. The same bytes are kept once. */
export async function saveUpload(name: string, content: AsyncIterable<Uint8Array>): Promise<Upload> {
  const hasher = createHash('sha256')
  async function* hashed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of content) {
      hasher.update(chunk)
      yield chunk
    }
  }
  return withScratch(async (folder) => {
    const partial = join(folder, 'upload')
    const file = createWriteStream(partial, { flush: true })
    await pipeline(hashed, file)
    const hash = hasher.digest('hex')
    await rename(partial, uploadPath({ hash }))
    const upload = await ledger().upload.upsert({
      where: { hash_name: { hash, name } },
      create: { id: newId('u'), name, hash, bytes: file.bytesWritten },
      update: { createdAt: new Date() },
    })
    await announce('uploads')
    return upload
  })
}

export async function getUpload(id: string): Promise<Upload> {
  const upload = await ledger().upload.findUnique({ where: { id } })
  if (!upload) throw new NotFoundError(`No upload has the id ${id}.`)
  return upload
}

export async function listUploads(): Promise<Upload[]> {
  return ledger().upload.findMany({ orderBy: { createdAt: 'desc' }, take: 200 })
}

export async function deleteUpload(id: string): Promise<void> {
  const upload = await getUpload(id)
  await ledger().upload.delete({ where: { id } })
  const isShared = (await ledger().upload.count({ where: { hash: upload.hash } })) > 0
  if (!isShared) await rm(uploadPath(upload), { force: true })
  await announce('uploads')
}
