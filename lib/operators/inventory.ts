import { entryOf } from '@/lib/core/collections'
import { forEachQueued } from '@/lib/explain/device-time'
import { holds, nameOf, tracksOf, type Window } from '@/lib/explain/rows'
import type { Trace } from '@/lib/explain/trace'
import { isCopyKind, NONE, SpanKind, type SpanIndex } from '@/lib/profile/span-table'
import { CallContexts } from './call-contexts'
import { costOf, inputsOf, type Cost, type Tensor } from './catalogue/costs'
import { factsOfKernel, type KernelFacts } from './catalogue/kernels'
import { NAMES } from './catalogue/operators'
import { PRECISIONS, type Category, type Precision } from './report'

/** An operator with one set of inputs. */
export interface Signature extends Cost {
  name: string
  category: Category | undefined
  /** Undefined where the capture has no shapes. */
  inputs: Tensor[][] | undefined
  dtype: string | undefined
}

/** One call of an operator with the device spans that it queued; or one device span that no operator answers for. */
export interface Work {
  /** The operator's row, else the launch's, else NONE. */
  host: SpanIndex
  signature: Signature | undefined
  spans: SpanIndex[]
  /** The longest of them; NONE in a run without a device. */
  main: SpanIndex
  /** Nanoseconds on the device or, in a run without one, the operator's own. */
  time: number
}

/** The work of a trace by operator, which the table of operators sums and the fixes change. */
export class Inventory {
  readonly contexts: CallContexts
  readonly hasDevice: boolean
  private readonly signatures = new Map<number, Signature>()
  private readonly kernels: (KernelFacts | undefined)[] = []

  constructor(readonly trace: Trace) {
    this.contexts = new CallContexts(trace.table)
    this.hasDevice = trace.queues.streams.length > 0
  }

  /** In the order of each stream. */
  workIn(window: Window): Work[] {
    return this.hasDevice ? this.deviceWork(window) : this.hostWork(window)
  }

  kernelOf(row: SpanIndex): KernelFacts {
    const { table } = this.trace
    return (this.kernels[table.name[row]] ??= factsOfKernel(nameOf(table, row)))
  }

  categoryOf({ signature, main }: Work): Category {
    if (main === NONE) return signature?.category ?? 'other'
    const kind = this.trace.table.kind[main]
    return signature?.category ?? (isCopyKind(kind) || kind === SpanKind.Memset ? 'copy' : this.kernelOf(main).category)
  }

  /** The inputs' type says it, except that only the kernels tell TF32 from float32. */
  precisionOf({ signature, spans, main }: Work): Precision | undefined {
    const stated = PRECISIONS.find((precision) => precision === signature?.dtype)
    if (stated && stated !== 'float32') return stated
    if (spans.some((row) => this.kernelOf(row).precision === 'tf32')) return 'tf32'
    return signature?.dtype || main === NONE ? stated : this.kernelOf(main).precision
  }

  private signatureOf(operator: SpanIndex): Signature {
    const { table } = this.trace
    return entryOf(this.signatures, table.args[operator] * table.names.length + table.name[operator], () => {
      const [name, args] = [nameOf(table, operator), table.argSets[table.args[operator]]]
      const category = this.contexts.categories[table.name[operator]]
      const inputs = args.shapes && inputsOf(args)
      const dtypes = inputs?.flat().flatMap(({ dtype }) => dtype ?? []) ?? []
      const dtype = dtypes.find((type) => type.includes('float')) ?? dtypes.at(0)
      return { name, category, inputs, dtype, ...(category && inputs && costOf(name, category, args)) }
    })
  }

  private deviceWork(window: Window): Work[] {
    const { table, queues } = this.trace
    const isOpaque = table.names.map((name) => NAMES.graphLaunch.test(name) || NAMES.compiledRegion.test(name))
    const works: Work[] = []
    // By an operator's row, how many works there were once its own was added. A Map is slow and large.
    const countAt = new Uint32Array(table.length)
    forEachQueued(this.trace, window, (row) => {
      const launch = queues.partner[row]
      const operator = launch === NONE || isOpaque[table.name[launch]] ? NONE : this.contexts.operator[launch]
      const isOwned = operator !== NONE && !isOpaque[table.name[operator]]
      const work = isOwned && countAt[operator] > 0 ? works[countAt[operator] - 1] : undefined
      if (work) {
        work.spans.push(row)
        work.time += table.duration[row]
        if (table.duration[row] > table.duration[work.main]) work.main = row
        return
      }
      const signature = isOwned ? this.signatureOf(operator) : undefined
      // Most have one span, and pushing it onto an empty array would reserve room for seventeen.
      const begun = { host: isOwned ? operator : launch, signature, spans: [row], main: row, time: table.duration[row] }
      works.push(begun)
      if (isOwned) countAt[operator] = works.length
    })
    return works
  }

  private hostWork(window: Window): Work[] {
    const { table } = this.trace
    const { operator } = this.contexts
    const works = new Map<SpanIndex, Work>()
    for (const track of tracksOf(table, 'thread')) {
      for (let row = table.trackOffsets[track]; row < table.trackOffsets[track + 1]; row++) {
        if (operator[row] !== row || !holds(window, table.start[row])) continue
        const time = table.duration[row]
        works.set(row, { host: row, signature: this.signatureOf(row), spans: [], main: NONE, time })
        const around = table.parent[row] === NONE ? undefined : works.get(operator[table.parent[row]])
        if (around) around.time -= time
      }
    }
    return [...works.values()]
  }
}

const inventories = new WeakMap<Trace, Inventory>()

export function inventoryOf(trace: Trace): Inventory {
  const inventory = inventories.get(trace) ?? new Inventory(trace)
  inventories.set(trace, inventory)
  return inventory
}
