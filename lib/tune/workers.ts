// How many workers a tune gives a loader, and what starting them in each epoch takes off the price.
import { formatMs } from '@/lib/core/format'
import type { Program } from '@/lib/fixes/program'
import { LEAST_SHARE } from './judge'
import type { Offer } from './spec'

/** A fork takes longer the more memory the program has. */
const WORKER_START_MS = { least: 10, likely: 50, most: 100 }
/** The workers must keep up with the round that the other fixes will leave. */
const HEADROOM = { times: 2, mostWorkers: 16 }

export function withWorkers(offer: Offer, advised: number, { recording, loader, inventory }: Program): Offer {
  const own = loader?.workers ?? 0
  const epochsARound =
    loader?.batchesPerEpoch && !loader.persistent ? (loader.batchesPerRound ?? 1) / loader.batchesPerEpoch : 0
  const cheapToStart = own + (LEAST_SHARE * (recording?.roundMs ?? 1)) / (WORKER_START_MS.likely * epochsARound)
  const most = Math.floor(Math.min(HEADROOM.mostWorkers, (recording?.cores ?? 1) - 1, cheapToStart))
  const workers = inventory.hasDevice ? Math.max(advised, Math.min(most, advised * HEADROOM.times)) : advised
  const starts = (workers - own) * epochsARound
  const costMs = starts * WORKER_START_MS.likely
  const pinning = loader?.pinMemory
    ? '. The file of fixes also pins batches in several threads, where PyTorch has one.'
    : ''
  const cost = ` Starting the added workers in each epoch should cost ${formatMs(costMs)} a round, which is counted.`
  return {
    ...offer,
    settings: { workers },
    change: `\`DataLoader(…, num_workers=${workers})\`${pinning}`,
    lowMs: offer.lowMs - starts * WORKER_START_MS.most,
    savedMs: offer.savedMs - costMs,
    highMs: offer.highMs - starts * WORKER_START_MS.least,
    evidence: offer.evidence + (starts > 0 ? cost : ''),
  }
}
