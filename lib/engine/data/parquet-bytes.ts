import type { AsyncBuffer, RowGroup } from 'hyparquet'
import { parquetHeader } from 'hyparquet/src/column.js'
import type { TableFile } from './table-file'

/** The decoder trusts page headers, and would loop for ever on one that has lost a length. */
function checkPages(view: DataView, valueCount: number): void {
  const reader = { view, offset: 0 }
  while (reader.offset < view.byteLength - 1) {
    const header = parquetHeader(reader)
    const { data_page_header: v1, data_page_header_v2: v2, dictionary_page_header: dictionary } = header
    const values = (v1 ?? v2 ?? dictionary)?.num_values
    const sizes = [header.compressed_page_size, header.uncompressed_page_size, values]
    if (v2) sizes.push(v2.num_nulls, v2.definition_levels_byte_length, v2.repetition_levels_byte_length)
    const areSound = sizes.every((size) => Number.isInteger(size) && Number(size) >= 0)
    if (!areSound || (!dictionary && Number(values) > valueCount)) throw new Error('a page has a bad header')
    reader.offset += header.compressed_page_size
  }
}

async function readChecked(file: TableFile, start: number, end: number, group?: RowGroup): Promise<ArrayBuffer> {
  if (!(start >= 0 && start <= end && end <= file.size)) throw new Error('it points outside itself')
  const bytes = new Uint8Array(end - start)
  await file.readInto(bytes, start)
  for (const { meta_data: chunk } of group?.columns ?? []) {
    if (!chunk) continue
    const first = Number(chunk.dictionary_page_offset || chunk.data_page_offset)
    const length = Number(chunk.total_compressed_size)
    if (first >= start && first + length <= end) {
      checkPages(new DataView(bytes.buffer, first - start, length), Number(chunk.num_values))
    }
  }
  return bytes.buffer
}

/** Lends the file to the decoder, checking the pages of `group` as they are read. */
export async function decodeFrom<Result>(
  file: TableFile,
  group: RowGroup | undefined,
  decode: (bytes: AsyncBuffer) => Promise<Result>,
): Promise<Result> {
  // The decoder starts reads that it may never await, so a failed one is kept here and not rejected.
  const faults: Error[] = []
  const slice = (start: number, end: number = file.size): Promise<ArrayBuffer> =>
    readChecked(file, start, end, group).catch((fault: Error) => {
      faults.push(fault)
      return new ArrayBuffer(0)
    })
  const result = await decode({ byteLength: file.size, slice }).catch((fault: Error) => {
    throw faults[0] ?? fault
  })
  if (faults.length > 0) throw faults[0]
  return result
}
