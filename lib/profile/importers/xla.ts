import { SpanFlag, SpanKind } from '../span-table'
import type { SpanTableBuilder } from '../span-table-builder'
import { callKind, copyKind } from './gpu-names'
import { toBytes, toId, toText, type TraceEvent } from './trace-event'
import type { TraceTracks } from './trace-tracks'

const DEVICE_PROCESS = /^\/device:GPU:(\d+)( \(.*\))?$/
const STREAM_THREAD = /^Stream #(\d+)/

/** Reads the GPU events of XLA's profiler (JAX, TensorFlow 2), which names its processes before it lists any event. */
export class XlaReader {
  private readonly devices = new Map<string, number>()

  constructor(
    private readonly builder: SpanTableBuilder,
    private readonly tracks: TraceTracks,
  ) {}

  readMetadata({ name, pid, args }: TraceEvent): void {
    const device = name === 'process_name' ? DEVICE_PROCESS.exec(toText(args?.name)) : null
    if (device) this.devices.set(toText(pid), Number(device[1]))
  }

  /** False for an event that is neither on a GPU nor a call to one. */
  add(event: TraceEvent, start: number, duration: number): boolean {
    if (this.devices.size === 0) return false
    const { builder, tracks } = this
    const { args } = event
    const text = toText(event.name)
    const device = this.devices.get(toText(event.pid))
    const correlation = toId(args?.correlation_id)
    if (device === undefined) {
      if (correlation === 0) return false
      // A launch may bear the name of its kernel in place of the driver's.
      const kind = /^(cu|hip)[a-z]{0,2}[A-Z]|^Mem(cpy|set)/.test(text) ? callKind(text) : SpanKind.Launch
      builder.add({ track: tracks.thread(event), name: builder.internName(text), kind, start, duration, correlation })
      return true
    }

    // A device's other lines (steps, modules, operators) are derived from its streams.
    const stream = STREAM_THREAD.exec(tracks.threadName(event) ?? '')?.[1]
    if (stream === undefined) return true
    const details = toText(args?.memcpy_details ?? args?.Memset_details)
    const bytes = toBytes(/\b(?:size|num_bytes):(\d+)/.exec(details)?.[1])
    const flags = details.includes(':pageable') ? SpanFlag.Pageable : details.includes(':pinned') ? SpanFlag.Pinned : 0
    const kind = text.startsWith('Memcpy')
      ? copyKind(text)
      : text.startsWith('Memset')
        ? SpanKind.Memset
        : SpanKind.Kernel
    const track = tracks.stream(device, stream)
    builder.add({ track, name: builder.internName(text), kind, start, duration, correlation, bytes, flags })
    return true
  }
}
