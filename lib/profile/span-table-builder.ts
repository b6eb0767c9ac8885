import { InputError } from '@/lib/core/errors'
import { ArgsTable } from './args-table'
import { HealthLog } from './health'
import { assignRoles } from './importers/vendor-names'
import { LIMITS, overLimit } from './limits'
import { checkMemory } from './memory'
import { findParents, untangleThread } from './nesting'
import { allocateColumns, COLUMN_NAMES, reorderColumns, sortedOrder } from './span-columns'
import { NONE, SpanKind, SpanTable, type ArgsIndex, type NameIndex, type SpanChunk, type SpanColumns, type SpanIndex, type Track, type TrackIndex } from './span-table'

/** One span. Times are nanoseconds from any origin that the whole table shares. */
export interface SpanRow {
  track: TrackIndex
  name: NameIndex
  kind: number
  start: number
  duration: number
  flags?: number
  correlation?: number
  bytes?: number
  stream?: TrackIndex
  event?: number
  args?: ArgsIndex
}

/** How many spans, or characters of names, may be added between two looks at the memory that they will need. */
const CHECK_EVERY = { spans: 2 ** 14, characters: 2 ** 20 }

/** Collects spans in any order, then seals them into a sorted, nested table. */
export class SpanTableBuilder {
  /** The rows so far, for an importer that learns more about one later. Replaced as the table grows. */
  columns: SpanColumns = allocateColumns(1024)
  length: number = 0
  /** What sealing took off every time. */
  origin: number = 0
  readonly names: string[] = []
  readonly tracks: Track[] = []
  private readonly nameIndex = new Map<string, NameIndex>()
  private nameCharacters = 0
  private checkedCharacters = 0
  private queued = 0
  private readonly chunkNames: NameIndex[] = []
  private readonly chunkTracks: TrackIndex[] = []

  readonly args: ArgsTable

  constructor(readonly health: HealthLog = new HealthLog()) {
    this.args = new ArgsTable(health)
  }

  internName(name: string): NameIndex {
    let index = this.nameIndex.get(name)
    if (index === undefined) {
      this.nameCharacters += name.length
      if (this.names.length >= LIMITS.names) throw overLimit('The trace', LIMITS.names, 'distinct names')
      if (this.nameCharacters > LIMITS.nameCharacters) {
        throw overLimit('The trace', LIMITS.nameCharacters, 'characters of names')
      }
      if (this.nameCharacters - this.checkedCharacters > CHECK_EVERY.characters) this.checkMemory()
      index = this.names.push(name) - 1
      this.nameIndex.set(name, index)
    }
    return index
  }

  addTrack(track: Track): TrackIndex {
    if (this.tracks.length >= LIMITS.tracks) throw overLimit('The trace', LIMITS.tracks, 'threads and streams')
    return this.tracks.push(track) - 1
  }

  add(span: SpanRow): SpanIndex {
    if (this.length === this.columns.start.length) this.grow()
    const { columns } = this
    const row = this.length++
    if (span.kind >= SpanKind.Call) this.queued++
    if (this.length % CHECK_EVERY.spans === 0) this.checkMemory()
    columns.track[row] = span.track
    columns.name[row] = span.name
    columns.kind[row] = span.kind
    columns.start[row] = span.start
    columns.duration[row] = span.duration
    columns.stream[row] = span.stream ?? NONE
    // Pages that are never written take no memory, and most rows have none of these.
    if (span.flags) columns.flags[row] = span.flags
    if (span.correlation) columns.correlation[row] = span.correlation
    if (span.bytes) columns.bytes[row] = span.bytes
    if (span.event) columns.event[row] = span.event
    if (span.args) columns.args[row] = span.args
    return row
  }

  /** `expected` counts spans that an importer holds back. */
  checkMemory(expected: number = 0): void {
    const { length, queued, names, nameCharacters, tracks } = this
    this.checkedCharacters = nameCharacters
    checkMemory({
      spans: length + expected,
      queued: queued + expected,
      names: names.length,
      nameCharacters,
      tracks: tracks.length,
    })
  }

  /** Adds the next chunk of a job. */
  append(chunk: SpanChunk): void {
    for (const name of chunk.names) this.chunkNames.push(this.internName(name))
    for (const track of chunk.tracks) this.chunkTracks.push(this.addTrack({ ...track }))
    for (let row = 0; row < chunk.start.length; row++) {
      const track = this.chunkTracks[chunk.track[row]] as TrackIndex | undefined
      const name = this.chunkNames[chunk.name[row]] as NameIndex | undefined
      if (track === undefined || name === undefined || !(chunk.duration[row] >= 0)) {
        throw new InputError('A span has no duration, or refers to a name or track that no earlier event lists.')
      }
      this.add({
        track,
        name,
        kind: chunk.kind[row],
        flags: chunk.flags[row],
        start: chunk.start[row],
        duration: chunk.duration[row],
        correlation: chunk.correlation[row],
        bytes: chunk.bytes[row],
        stream: this.chunkTracks[chunk.stream[row]],
        event: chunk.event[row],
      })
    }
  }

  /** Rebases times to the first span, sorts, and makes each thread nest. The builder is spent afterwards. */
  seal(): SpanTable {
    const { length, names, tracks } = this
    const { start } = this.columns
    let origin = Infinity
    for (let row = 0; row < length; row++) origin = Math.min(origin, start[row])
    for (let row = 0; row < length; row++) start[row] -= origin
    this.origin = origin

    let { order, trackOffsets } = sortedOrder(this.columns, length, tracks.length)
    let changed = false
    for (const [index, track] of [...tracks].entries()) {
      if (track.type !== 'thread') continue
      const rows = order.subarray(trackOffsets[index], trackOffsets[index + 1])
      const addLane = (lane: number): TrackIndex => this.addTrack({ ...track, name: `${track.name}, lane ${lane}` })
      if (untangleThread(this.columns, rows, { names, health: this.health, addLane })) changed = true
    }
    if (changed) ({ order, trackOffsets } = sortedOrder(this.columns, length, tracks.length))

    const columns = reorderColumns(this.columns, order)
    const parent = findParents(columns, tracks, trackOffsets)
    const argSets = this.args.sets
    return new SpanTable({ ...columns, ...assignRoles(this), length, names, argSets, tracks, trackOffsets, parent })
  }

  private grow(): void {
    if (this.length >= LIMITS.spans) throw overLimit('The trace', LIMITS.spans, 'spans')
    const grown = allocateColumns(Math.min(this.length * 4, LIMITS.spans))
    for (const name of COLUMN_NAMES) grown[name].set(this.columns[name])
    this.columns = grown
  }
}
