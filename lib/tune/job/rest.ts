// A process that waits for its turn may have helpers that do not: a compiler starts its pool of workers for seconds more.
import { setTimeout as sleep } from 'node:timers/promises'
import { sumOf } from '@/lib/core/collections'
import { descendantsOf, processStatus } from '@/lib/core/processes'

const WINDOW_MS = 200
/** In one window: what a process takes that only polls, and what all others may take together. */
const TICKS = { ofPolling: 1, ofAll: 5 }

const readTicks = (): Map<number, number> =>
  new Map(descendantsOf(process.pid).map((pid) => [pid, processStatus(pid)?.ticks ?? 0]))

/** Waits until all that this process has started is at rest. False if some of it still works at the deadline. */
export async function untilAtRest(deadline: number): Promise<boolean> {
  for (let before = readTicks(); before.size > 0;) {
    if (Date.now() > deadline) return false
    await sleep(WINDOW_MS)
    const now = readTicks()
    const used = [...now].map(([pid, ticks]) => ticks - (before.get(pid) ?? 0))
    if (sumOf(used, (ticks) => (ticks > TICKS.ofPolling ? ticks : 0)) <= TICKS.ofAll) break
    before = now
  }
  return true
}
