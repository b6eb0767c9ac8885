import { createHash } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import type { FileHandle } from 'node:fs/promises'
import { pipeline as pipe, Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGunzip } from 'node:zlib'
import { InputError } from '@/lib/input-error'
import { LIMITS, overLimit } from './limits'

/** Small enough that the objects parsed from one chunk die young. */
const CHUNK_BYTES = 256 * 1024
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b])

/** Reads enough of a stream to recognise it, and gives the whole stream back. */
async function peek(source: AsyncIterable<Buffer>): Promise<{ head: Buffer; chunks: AsyncGenerator<Buffer> }> {
  const iterator = source[Symbol.asyncIterator]()
  const first: Buffer[] = []
  for (let size = 0; size < CHUNK_BYTES;) {
    const next = await iterator.next()
    if (next.done) break
    first.push(next.value)
    size += next.value.length
  }
  async function* replay(): AsyncGenerator<Buffer> {
    yield* first
    yield* { [Symbol.asyncIterator]: () => iterator }
  }
  return { head: Buffer.concat(first), chunks: replay() }
}

export interface InputOptions {
  onRead?: (fileBytes: number) => void
  /** The file's SHA-256, if the caller has it: that of a plain file need not be worked out twice. */
  fileHash?: string
}

/** The content of a file or pipe, decompressed if need be, read once, hashed and held to the size limits. */
export class Input {
  head: Buffer = Buffer.alloc(0)
  chunks: AsyncIterable<Buffer> = Readable.from([])
  /** The compressed stream stopped before its end. Known once all is read. */
  isCutShort: boolean = false
  private readonly hash = createHash('sha256')
  private knownHash: string | undefined

  static async open(file: FileHandle, { onRead, fileHash }: InputOptions): Promise<Input> {
    if ((await file.stat()).size > LIMITS.fileBytes) throw overLimit('The file', LIMITS.fileBytes / 1e9, 'GB')
    const input = new Input()
    const stream = file.createReadStream({ highWaterMark: CHUNK_BYTES, autoClose: false })
    const raw = await peek(stream)
    const isGzip = raw.head.subarray(0, 2).equals(GZIP_MAGIC)
    if (!isGzip) input.knownHash = fileHash
    const content = isGzip ? input.gunzip(raw.chunks) : raw.chunks

    async function* measured(): AsyncGenerator<Buffer> {
      let size = 0
      for await (const chunk of content) {
        size += chunk.length
        if (size > LIMITS.fileBytes) throw overLimit('The file', LIMITS.fileBytes / 1e9, 'GB')
        if (!input.knownHash) input.hash.update(chunk)
        onRead?.(stream.bytesRead)
        yield chunk
      }
    }
    return Object.assign(input, await peek(measured()))
  }

  /** SHA-256 of the content, so that a file and its gzipped copy are one. */
  contentHash(): string {
    return this.knownHash ?? this.hash.digest('hex')
  }

  async saveAs(path: string): Promise<void> {
    await pipeline(this.chunks, createWriteStream(path, { mode: 0o600 }))
  }

  private async *gunzip(compressed: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    const options = { chunkSize: CHUNK_BYTES }
    const gunzip = createGunzip(options)
    pipe(Readable.from(compressed), gunzip, () => {})
    let size = 0
    try {
      for await (const chunk of gunzip as AsyncIterable<Buffer>) {
        size += chunk.length
        if (size > LIMITS.documentBytes && size > gunzip.bytesWritten * LIMITS.compressionRatio) {
          throw overLimit('The compression ratio', LIMITS.compressionRatio, 'to 1')
        }
        yield chunk
      }
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException
      if (code === 'Z_BUF_ERROR') this.isCutShort = true
      else throw code?.startsWith('Z_') ? new InputError(`Its gzip data is damaged (${message}).`) : error
    }
  }
}
