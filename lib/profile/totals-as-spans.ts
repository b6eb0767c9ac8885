import type { LapTotal } from './profile'
import { SpanKind, type SpanTable } from './span-table'
import { SpanTableBuilder } from './span-table-builder'

/** Lays totals end to end inside their parents, as a flame graph does. The lengths are real; the order is not. */
export function totalsAsSpans(totals: LapTotal[]): SpanTable {
  const builder = new SpanTableBuilder()
  const places = new Map<string, { track: number; next: number }>()
  for (const { path, totalMs } of totals) {
    const parent = places.get(path.slice(0, -1).join('\n')) ?? {
      track: builder.addTrack({ type: 'thread', name: path[0], process: 'Totals, laid end to end' }),
      next: 0,
    }
    const { track, next: start } = parent
    const duration = Math.round(totalMs * 1e6)
    places.set(path.join('\n'), { track, next: start })
    parent.next += duration
    if (duration > 0)
      builder.add({ track, name: builder.internName(path[path.length - 1]), kind: SpanKind.Lap, start, duration })
  }
  return builder.seal()
}
