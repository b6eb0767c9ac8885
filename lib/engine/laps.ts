import { hrtime } from 'node:process'
import type { SpanChunk, Track } from '@/lib/profile/span-table'
import { SPAN_FIELDS, type Session } from './addon'

export type HostOnlyNode = 'raw' | 'decide'

const PROCESS = 'engine'
const STREAMS = ['main stream', 'staging 1', 'staging 2', 'staging 3']

function trackAt(index: number): Track {
  if (index === 0) return { type: 'thread', name: 'control plane', process: PROCESS }
  return { type: 'stream', name: STREAMS[index - 1], process: PROCESS, device: 0 }
}

/** Names ranges of the control thread, and hands what the addon recorded to a listener. */
export class Laps {
  /** Time in the work that was passed to `charge`, by node. */
  readonly seconds: Record<HostOnlyNode, number> = { raw: 0, decide: 0 }
  private tracksSent = 0

  constructor(
    private readonly session: Session,
    private readonly enabled: boolean,
    private readonly onSpans?: (chunk: SpanChunk) => void,
  ) {}

  run<T>(name: string, work: () => T): T {
    if (!this.enabled) return work()
    this.session.beginLap(name, Number(hrtime.bigint()))
    try {
      return work()
    } finally {
      this.session.endLap()
    }
  }

  /** Ends the innermost lap and starts its successor at the same instant, as a stopwatch does. */
  next(name: string): void {
    if (this.enabled) this.session.beginLap(name, this.session.endLap())
  }

  /** For the nodes that the addon does not time. */
  charge<T>(node: HostOnlyNode, work: () => T): T {
    const start = performance.now()
    const result = work()
    this.seconds[node] += (performance.now() - start) / 1000
    return result
  }

  async runAsync<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    if (!this.enabled) return work()
    this.session.beginLap(name, Number(hrtime.bigint()))
    try {
      return await work()
    } finally {
      this.session.endLap()
    }
  }

  flush(): void {
    if (!this.enabled) return
    const { rows, names } = this.session.takeSpans()
    if (rows.length === 0 || !this.onSpans) return
    const [track, name, kind, flags, start, duration, correlation, bytes, stream] = SPAN_FIELDS.map((_, field) => {
      const column: number[] = []
      for (let at = field; at < rows.length; at += SPAN_FIELDS.length) column.push(Math.round(rows[at]))
      return column
    })
    const tracks: Track[] = []
    const lastTrack = track.reduce((last, index, row) => Math.max(last, index, stream[row]), 0)
    while (this.tracksSent <= lastTrack) tracks.push(trackAt(this.tracksSent++))
    const event = track.map(() => 0)
    this.onSpans({ names, tracks, track, name, kind, flags, start, duration, correlation, bytes, stream, event })
  }
}
