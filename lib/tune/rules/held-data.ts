// What the two fixes that hold a data set on the device have in common.
import { sumOf } from '@/lib/core/collections'
import { formatBytes, formatMs } from '@/lib/core/format'
import { producersOf } from '@/lib/explain/producers'
import { holds, US } from '@/lib/explain/rows'
import type { Program } from '@/lib/fixes/program'
import type { Proposal } from '@/lib/fixes/rule'
import type { RecordedLoader } from '@/lib/profile/recording'
import { NONE } from '@/lib/profile/span-table'

/** The limits of python/lapbook_hooks/speedups/resident/table.py. */
const MOST_BYTES = 4 * 2 ** 30
const MOST_READING_MS = 60_000

/** `hostUs` is what a batch then costs the loop. */
export function holdData(
  program: Program,
  isFit: (loader: RecordedLoader) => boolean,
  hostUs: number,
): Omit<Proposal, 'title' | 'change'> | undefined {
  const { recording, loader, table, trace, window } = program
  if (!recording || !loader?.batchesPerEpoch || !isFit(loader)) return undefined
  const { batchesPerEpoch, batchMs, batchesPerRound = 1, waitMs } = loader
  const bytes =
    (sumOf(recording.uploads, (site) => (site.bytes ?? 0) * site.perRound) / batchesPerRound) * batchesPerEpoch
  if (bytes > MOST_BYTES || ((batchMs ?? 0) * batchesPerEpoch) / (recording.cores ?? 1) > MOST_READING_MS)
    return undefined
  const takes = producersOf(trace)
    .filter(({ kind }) => kind === 'workers' || kind === 'inline')
    .flatMap((producer) => producer.takes.map(({ row }) => row))
    .filter((row) => holds(window, table.start[row]))
  if (takes.length === 0) return undefined
  return {
    evidence:
      `The loop waits ${formatMs(waitMs)} a round for batches of ${loader.dataset ?? 'its data set'}` +
      `${bytes > 0 ? `, all of which take ${formatBytes(bytes)}` : ''}. Held whole, a batch is one gather.`,
    example: program.longest(takes),
    where: loader.where,
    apply(edit, guess) {
      for (const row of takes) {
        edit.unblocked.add(row)
        edit.scaleHost(row, 0)
      }
      edit.add({ type: 'add', rows: takes, time: hostUs * guess(2.5, 1, 0.5) * US })
      for (const { copy, call, sync } of program.transfers.filter(({ isUpload, isTiny }) => isUpload && !isTiny)) {
        edit.scaleKernel(copy, 0.05)
        for (const row of [call, sync]) if (row !== NONE) edit.unblocked.add(row)
      }
    },
  }
}
