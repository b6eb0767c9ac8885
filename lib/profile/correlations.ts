import { isDeviceKind, NONE, type SpanIndex, type SpanTable } from './span-table'

const GOLDEN_RATIO = 0x9e3779b1

/** Finds the outermost host span with a correlation. A Map of millions of entries would cost ten times the memory. */
export class CorrelationIndex {
  private readonly slots: Int32Array
  private readonly shift: number

  constructor(private readonly table: SpanTable) {
    const isIndexed = (row: SpanIndex): boolean => table.correlation[row] !== 0 && !isDeviceKind(table.kind[row])
    let count = 0
    for (let row = 0; row < table.length; row++) if (isIndexed(row)) count++
    const bits = Math.ceil(Math.log2(1.5 * count + 2))
    this.slots = new Int32Array(2 ** bits).fill(NONE)
    this.shift = 32 - bits
    for (let row = 0; row < table.length; row++) {
      if (!isIndexed(row)) continue
      const slot = this.slotOf(table.correlation[row])
      if (this.slots[slot] === NONE) this.slots[slot] = row
    }
  }

  rowOf(correlation: number): SpanIndex {
    return correlation === 0 ? NONE : this.slots[this.slotOf(correlation)]
  }

  private slotOf(correlation: number): number {
    const { slots, table } = this
    let slot = Math.imul(correlation, GOLDEN_RATIO) >>> this.shift
    while (slots[slot] !== NONE && table.correlation[slots[slot]] !== correlation) slot = (slot + 1) % slots.length
    return slot
  }
}
