import { largest, sumOf } from '@/lib/core/collections'
import { formatNs, plural } from '@/lib/core/format'
import { Coverage } from '@/lib/explain/coverage'
import { producersOf, type Producer } from '@/lib/explain/producers'
import { holds, MS } from '@/lib/explain/rows'
import { SpanKind, type SpanIndex } from '@/lib/profile/span-table'
import type { Program } from '../program'
import type { Rule } from '../rule'

/** Workers beyond the bare need absorb slow batches. */
const SPARE = 2
const MOST_WORKERS = 16

const takesOf = ({ window, table }: Program, { takes }: Producer): SpanIndex[] =>
  takes.map(({ row }) => row).filter((row) => holds(window, table.start[row]))

export const loaderWorkers: Rule = {
  id: 'loader-workers',
  changesNumerics: false,
  propose(program) {
    const { table, trace, recording, loader: recorded, window } = program
    const loaders = producersOf(trace).filter(({ kind }) => kind === 'workers' || kind === 'inline')
    const producer = largest(loaders, (one) => program.timeOf(takesOf(program, one)))
    const takes = producer ? takesOf(program, producer) : []
    if (!producer || takes.length < 2) return undefined
    const example = program.longest(takes)
    // A worker cannot use the device.
    if (program.within(example).some((row) => table.kind[row] === SpanKind.Launch)) return undefined

    const workers = recorded?.workers ?? (producer.kind === 'inline' ? 0 : producer.workers)
    const inTrace = workers > 0 ? (producer.limit?.interval ?? 0) * workers : program.timeOf(takes) / takes.length
    const batch = (recorded?.batchMs ?? 0) * MS || inTrace
    const waited = (recorded?.waitMs ?? 0) * MS || program.timeOf(takes) / program.rounds
    const round = (recording?.roundMs ?? 0) * MS || (window.to - window.from) / program.rounds
    // Other fixes may halve the host's time, and so does leaving out the profiler.
    const busy = Math.max(
      (round - waited) / 2,
      round / MOST_WORKERS,
      program.perRound(sumOf(program.works, ({ time }) => time)),
    )
    const needed = Math.ceil((SPARE * batch * takes.length) / program.rounds / busy)
    const advised = Math.min(MOST_WORKERS, Math.floor(recording?.cores ?? Infinity) - 1, Math.max(2, needed))
    if (advised <= workers || batch === 0) return undefined

    const source =
      workers === 0 ? 'a loader without workers' : `${recorded ? '' : 'what looks like '}${plural(workers, 'worker')}`
    return {
      title: workers === 0 ? 'Load batches in worker processes' : 'Give the loader more workers',
      change: `\`DataLoader(…, num_workers=${advised}, persistent_workers=True)\``,
      evidence:
        `${recorded?.waitMs ? 'The' : 'Even slowed by the profiler, the'} loop spends ${formatNs(waited)} a round getting batches from ${source}; a batch takes ${formatNs(batch)} to make.` +
        (recording?.cores ? '' : ' The price assumes a free core for each worker.'),
      parameters: { workers: advised },
      example,
      where: recorded?.where,
      apply(edit, guess) {
        // A worker has one thread where the loop had many, and shares caches and memory with the others and the loop.
        edit.add({
          type: 'loader',
          workers: Math.max(1, Math.round(workers + (advised - workers) * guess(0.45, 0.8, 1))),
          from: workers || undefined,
        })
        const stretches = new Coverage()
        stretches.add(0, trace.end)
        edit.add({ type: 'stretches', lane: producer.thread.lane, stretches, factor: guess(1.3, 1.08, 1) })
      },
    }
  },
}
