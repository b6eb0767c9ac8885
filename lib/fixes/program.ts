import { lastAtMost } from '@/lib/core/binary-search'
import { largest, sumOf } from '@/lib/core/collections'
import { formatCount, formatNs, formatNumber } from '@/lib/core/format'
import type { Unprofiled } from '@/lib/explain/replay/unprofiled'
import type { Loop } from '@/lib/explain/rounds'
import { holds, type Window } from '@/lib/explain/rows'
import type { Trace } from '@/lib/explain/trace'
import type { CallContexts } from '@/lib/operators/call-contexts'
import { cardOf, lacksTf32, type Card } from '@/lib/operators/catalogue/cards'
import { isProduct } from '@/lib/operators/catalogue/operators'
import { inventoryOf, type Inventory, type Work } from '@/lib/operators/inventory'
import type { Where } from '@/lib/operators/report'
import type { RecordedLoader, Recording } from '@/lib/profile/recording'
import { SpanRole } from '@/lib/profile/span-roles'
import { NONE, SpanFlag, type SpanIndex, type SpanTable } from '@/lib/profile/span-table'
import { findPasses, type Pass } from './passes'
import { findTransfers, type Transfer } from './transfers'

/** All that a fix may ask of a run, over the rounds that are priced. */
export class Program {
  readonly trace: Trace
  readonly table: SpanTable
  readonly inventory: Inventory
  readonly contexts: CallContexts
  readonly recording: Recording | undefined
  /** The recorded loader that the loop waits for longest. */
  readonly loader: RecordedLoader | undefined
  readonly card: Card | undefined
  /** Whether the card has TF32 and bfloat16, as far as its name says. */
  readonly hasTf32: boolean
  readonly loop: Loop | undefined
  readonly window: Window
  readonly rounds: number
  /** Of every process; empty without a device. */
  readonly works: Work[]
  readonly products: Work[]
  readonly transfers: Transfer[]
  readonly passes: Pass[]
  readonly isTraining: boolean
  /** How many processes run the program side by side. */
  private readonly processes: number

  constructor({ trace, loop, course, profile: { machine, recording } }: Unprofiled) {
    const gpus = machine.gpus ?? (recording?.settings.gpu ? [recording.settings.gpu] : [])
    this.trace = trace
    this.table = trace.table
    this.inventory = inventoryOf(trace)
    this.contexts = this.inventory.contexts
    this.recording = recording
    this.loader = largest(recording?.loaders ?? [], ({ waitMs }) => waitMs ?? 0)
    this.card = cardOf(gpus)
    this.hasTf32 = !lacksTf32(gpus)
    this.loop = loop
    const { from, to, rounds } = course
    this.window = { from: Math.max(from, loop?.starts[0] ?? 0), to: Math.min(to, loop?.ends.at(-1) ?? to) }
    this.rounds = Math.max(1, rounds)
    this.processes = Math.max(1, new Set(this.table.tracks.flatMap(({ rank }) => rank ?? [])).size)
    this.works = this.inventory.hasDevice ? this.inventory.workIn(this.window) : []
    this.products = this.works.filter((work) => isProduct(this.inventory.categoryOf(work)))
    this.isTraining = this.table.roles.some((roles) => roles & SpanRole.Backward)
    this.transfers = findTransfers(trace, this.works)
    this.passes = findPasses(trace, this.works, loop)
  }

  /** The spans, but no stack frames, whose name passes a test. */
  spansNamed(test: RegExp | ((name: number) => boolean)): SpanIndex[] {
    const { table, window } = this
    const isNamed = table.names.map((name, index) => (test instanceof RegExp ? test.test(name) : test(index)))
    const rows: SpanIndex[] = []
    if (!isNamed.includes(true)) return rows
    for (let row = 0; row < table.length; row++) {
      if (isNamed[table.name[row]] && !(table.flags[row] & SpanFlag.Frame) && holds(window, table.start[row]))
        rows.push(row)
    }
    return rows
  }

  /** The outermost spans of a name, if they come in half of the rounds and still in the later ones: no warm-up. */
  recurring(pattern: RegExp): SpanIndex[] {
    const { table, loop, window } = this
    let coveredUntil = NONE
    const rows = this.spansNamed(pattern).filter((row) => {
      if (row <= coveredUntil) return false
      coveredUntil = this.within(row).at(-1) ?? row
      return this.trace.lanes.threads.get(table.track[row])?.hasOperators
    })
    const rounds = new Set(rows.map((row) => this.roundOf(row)))
    const isLate = loop && rows.some((row) => table.start[row] >= window.from + (window.to - window.from) * 0.6)
    return isLate && rounds.size >= Math.max(2, this.rounds / 2) ? rows : []
  }

  /** The spans inside a host span. */
  within(row: SpanIndex): SpanIndex[] {
    const { parent, length } = this.table
    const rows: SpanIndex[] = []
    for (let inner = row + 1; inner < length && parent[inner] >= row; inner++) rows.push(inner)
    return rows
  }

  isBackward({ host }: Work): boolean {
    return host !== NONE && (this.contexts.stage[host] & SpanRole.Backward) !== 0
  }

  /** Which round a host span begins in. */
  roundOf(row: SpanIndex): number {
    return this.loop ? lastAtMost(this.loop.starts, this.table.start[row]) : 0
  }

  timeOf(rows: SpanIndex[]): number {
    return sumOf(rows, (row) => this.table.duration[row])
  }

  longest(rows: SpanIndex[]): SpanIndex {
    return largest(rows, (row) => this.table.duration[row]) ?? NONE
  }

  /** The longest kernel of the forward pass among these, since the backward pass has no frames. */
  exampleOf(works: Work[]): SpanIndex {
    const forward = works.filter((work) => !this.isBackward(work))
    return this.longest((forward.length > 0 ? forward : works).map(({ main }) => main))
  }

  /** Where the recorded model is called, or made. */
  modelLine(which: 'where' | 'madeAt'): Where | null | undefined {
    const model = largest(this.recording?.models ?? [], ({ parameters }) => parameters)
    return model?.[which] ?? model?.where
  }

  /** A total's part in one round of one process. */
  perRound(total: number): number {
    return total / this.rounds / this.processes
  }

  timeARound(total: number): string {
    return `${formatNs(this.perRound(total))}${this.loop ? ' a round' : ''}`
  }

  countARound(total: number, noun: string): string {
    const count = this.perRound(total)
    const text = count >= 10 || Number.isInteger(count) ? formatCount(Math.round(count)) : formatNumber(count, 2)
    return `${text} ${noun}${count === 1 ? '' : 's'}${this.loop ? ' a round' : ''}`
  }
}
