import { open, type FileHandle } from 'node:fs/promises'
import * as z from 'zod'
import { InputError } from '@/lib/core/errors'
import { assignRoles } from '../importers/vendor-names'
import { LIMITS } from '../limits'
import { allocateColumns, COLUMN_NAMES } from '../span-columns'
import { spanArgsSchema, trackSchema } from '../span-schemas'
import { SpanTable } from '../span-table'

/**
 * A span file is: the magic, a version and the header's length (32 bits each, little-endian), the header as JSON,
 * then each column of the table as it lies in memory, in the order that the header lists.
 */
const MAGIC = 'LAPSPANS'
const VERSION = 2
const PREAMBLE_BYTES = 16
const STORED_COLUMNS = [...COLUMN_NAMES, 'parent'] as const

/** Version 1 has no arguments. */
const headerSchema = z.object({
  length: z.int().min(0).max(LIMITS.spans),
  columns: z.array(z.enum(STORED_COLUMNS)),
  names: z.array(z.string()),
  argSets: z.array(spanArgsSchema).default([{}]),
  tracks: z.array(trackSchema),
  trackOffsets: z.array(z.int()),
})

const bytesOf = (column: ArrayBufferView): Buffer => Buffer.from(column.buffer, column.byteOffset, column.byteLength)

/** The caller syncs and closes the file. */
export async function writeSpans(file: FileHandle, spans: SpanTable): Promise<void> {
  const { length, names, argSets, tracks } = spans
  const header = { length, columns: STORED_COLUMNS, names, argSets, tracks, trackOffsets: [...spans.trackOffsets] }
  const json = Buffer.from(JSON.stringify(header))
  const preamble = Buffer.alloc(PREAMBLE_BYTES, MAGIC)
  preamble.writeUInt32LE(VERSION, 8)
  preamble.writeUInt32LE(json.length, 12)
  for (const part of [preamble, json, ...STORED_COLUMNS.map((name) => bytesOf(spans[name]))]) {
    for (let done = 0; done < part.length;) done += (await file.write(part, done)).bytesWritten
  }
}

export async function readSpans(path: string): Promise<SpanTable> {
  const damaged = new InputError(`${path} is missing or damaged. Delete the run and import its file again.`)
  const file = await open(path).catch(() => Promise.reject(damaged))
  async function fill(part: Buffer): Promise<Buffer> {
    for (let done = 0; done < part.length;) {
      const { bytesRead } = await file.read(part, done, part.length - done)
      if (bytesRead === 0) throw damaged
      done += bytesRead
    }
    return part
  }
  try {
    const preamble = await fill(Buffer.alloc(PREAMBLE_BYTES))
    if (preamble.toString('latin1', 0, MAGIC.length) !== MAGIC) throw damaged
    if (preamble.readUInt32LE(8) > VERSION) throw new InputError(`${path} was written by a newer Lapbook.`)
    const json = await fill(Buffer.alloc(preamble.readUInt32LE(12)))
    const { columns, trackOffsets, ...header } = headerSchema.parse(JSON.parse(json.toString()))
    const spans = new SpanTable({
      ...header,
      ...assignRoles(header),
      ...allocateColumns(header.length),
      parent: new Int32Array(header.length),
      trackOffsets: Uint32Array.from(trackOffsets),
    })
    for (const name of columns) await fill(bytesOf(spans[name]))
    return spans
  } catch (error) {
    throw error instanceof SyntaxError || error instanceof z.ZodError ? damaged : error
  } finally {
    await file.close()
  }
}
