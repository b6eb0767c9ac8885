import { NONE, SpanKind, type TrackIndex } from '../span-table'
import type { SpanTableBuilder } from '../span-table-builder'

/** What a capture says, apart from the call itself, about a sync, a record or a wait. */
export interface SyncLink {
  stream: TrackIndex
  event: number
}

/** Copies each link to the call with its correlation. */
export function applySyncLinks(builder: SpanTableBuilder, links: Map<number, SyncLink>): void {
  const { kind, correlation, stream, event } = builder.columns
  for (let row = 0; row < builder.length; row++) {
    if (kind[row] < SpanKind.StreamSync || kind[row] > SpanKind.ProfileSync || correlation[row] === 0) continue
    const link = links.get(correlation[row])
    stream[row] = link?.stream ?? NONE
    if (link?.event) event[row] = link.event
  }
}
