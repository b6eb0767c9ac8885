import { SpanFlag, SpanKind } from '../span-table'

/** Tried in order on a name without its `cuda`, `cu` or `hip`. */
const CALL_KINDS: [RegExp, SpanKind][] = [
  [/^StreamSynchronize/, SpanKind.StreamSync],
  [/^(Device|Ctx|Thread)Synchronize/, SpanKind.DeviceSync],
  [/^EventSynchronize/, SpanKind.EventSync],
  [/^EventRecord/, SpanKind.EventRecord],
  [/^StreamWaitEvent/, SpanKind.StreamWait],
  [/^(Drv)?Memcpy/, SpanKind.CopyCall],
  [/^(Ext|Hcc|Drv)?(Module)?Launch(?!HostFunc)|^GraphLaunch|^Memset/, SpanKind.Launch],
]

/** The kind of a CUDA or HIP call, of the runtime or the driver. */
export function callKind(name: string): SpanKind {
  const verb = name.replace(/^(cuda|cu|hip)/, '')
  return CALL_KINDS.find(([pattern]) => pattern.test(verb))?.[1] ?? SpanKind.Call
}

/** The kind of a copy with a name such as `Memcpy HtoD (Pageable -> Device)`. An array is device memory. */
export function copyKind(name: string): SpanKind {
  if (/Hto[DA]|H2D|HostToDevice/.test(name)) return SpanKind.CopyH2D
  if (/[DA]toH|D2H|DeviceToHost/.test(name)) return SpanKind.CopyD2H
  if (/[DA]to[DA]|D2D|DeviceToDevice/.test(name)) return SpanKind.CopyD2D
  return SpanKind.CopyOther
}

export function copyFlags(name: string): number {
  if (name.includes('Pageable')) return SpanFlag.Pageable
  return name.includes('Pinned') ? SpanFlag.Pinned : 0
}
