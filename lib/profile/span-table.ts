import type { SpanArgs, Track } from './span-schemas'

export type { SpanChunk, Track } from './span-schemas'

/** What a span is. Importers map each vendor's names to these, so analysis knows no vendor. Stored: never renumber. */
export const SpanKind = {
  /** A range that the program named: NVTX, `record_function`, a slice of a plain trace, a bucket of the engine. */
  Lap: 0,
  /** A framework operator or a stack frame. */
  Operator: 1,
  /** A runtime or driver call that is none of the kinds below. */
  Call: 2,
  /** Queues one kernel, a memset, or every node of a graph. */
  Launch: 3,
  /** Queues a copy, and may block until it is done. */
  CopyCall: 4,
  StreamSync: 5,
  DeviceSync: 6,
  EventSync: 7,
  EventRecord: 8,
  /** Makes a stream, not the host, wait for an event. */
  StreamWait: 9,
  /** A sync that exists only to take waiting out of the calls after it. Its time is never misattributed. */
  ProfileSync: 10,

  Kernel: 16,
  Memset: 17,
  /** A graph that was traced as a whole, without its nodes, or anything on a device that is not known. */
  Graph: 18,
  CopyH2D: 19,
  CopyD2H: 20,
  CopyD2D: 21,
  CopyOther: 22,
} as const
export type SpanKind = (typeof SpanKind)[keyof typeof SpanKind]

export const isDeviceKind = (kind: number): boolean => kind >= SpanKind.Kernel
export const isCopyKind = (kind: number): boolean => kind >= SpanKind.CopyH2D
export const isSyncKind = (kind: number): boolean =>
  (kind >= SpanKind.StreamSync && kind <= SpanKind.EventSync) || kind === SpanKind.ProfileSync

/** Bits of the `flags` column. A Frame is an Operator that is a stack frame. */
export const SpanFlag = { Pageable: 1, Pinned: 2, Repaired: 4, Frame: 8 } as const

export type SpanIndex = number
export type TrackIndex = number
export type NameIndex = number
export type ArgsIndex = number

/** No parent, or no known stream. */
export const NONE = -1

/** One array a column. Times are nanoseconds since the run's start. */
export class SpanColumns {
  track!: Uint32Array
  name!: Uint32Array
  kind!: Uint8Array
  flags!: Uint8Array
  start!: Float64Array
  duration!: Float64Array
  /** Shared by a host call and the device spans that it queued, and unique to them in the run. 0: none. */
  correlation!: Uint32Array
  /** Bytes that a copy or memset moved. 0: none or unknown. */
  bytes!: Float64Array
  /** The stream that a StreamSync, EventRecord or StreamWait acts on. NONE where the capture does not say. */
  stream!: Int32Array
  /** The correlation of the EventRecord that an EventSync or StreamWait waits for. 0 where the capture does not say. */
  event!: Uint32Array
  /** A position in the table's `argSets`. 0: none. */
  args!: Uint32Array
}

/**
 * Rows are sorted by track, then start, then longest first, so a parent precedes its children.
 * Spans on a thread nest; spans on a stream have no parent and may overlap.
 */
export class SpanTable extends SpanColumns {
  length!: number
  /** The innermost span on the same thread that contains this one, or NONE. */
  parent!: Int32Array
  /** Each distinct set of arguments once. The first is empty. */
  argSets!: SpanArgs[]
  names!: string[]
  /** `SpanRole` bits by name index, so that no loop over rows tests a string. */
  roles!: Uint32Array
  tracks!: Track[]
  /** `SpanRole` bits by track. */
  trackRoles!: Uint32Array
  /** The rows of track t are trackOffsets[t] up to trackOffsets[t + 1]. */
  trackOffsets!: Uint32Array

  /** To V8 a spread makes a new shape each time, for which it would compile every loop over rows again. */
  constructor(parts: SpanTable) {
    super()
    Object.assign(this, parts)
  }
}

/** Whether a span has any of these `SpanRole` bits. */
export const hasRole = (table: SpanTable, row: SpanIndex, roles: number): boolean =>
  (table.roles[table.name[row]] & roles) !== 0
