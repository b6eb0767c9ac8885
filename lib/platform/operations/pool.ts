import { availableParallelism } from 'node:os'
import { Semaphore } from 'async-mutex'
import { createWorkers, type Workers } from '@/lib/platform/worker-processes'
import type { Endpoint } from './endpoints'
import type { Context, Download } from './operation'
import type { Task } from './worker'

/** An idle worker soon goes, and with it the memory of the last large trace. */
const IDLE_MS = 15_000
/** More than there are cores, since an import may give way to a job for some seconds. */
const MOST_WORKERS = availableParallelism() + 6

const createPool = (): { turns: Semaphore; resting: Workers[] } => ({
  turns: new Semaphore(MOST_WORKERS),
  resting: [],
})
const [plainPool, nativePool] = [createPool(), createPool()]

/** Each worker has its own queue: a shared one gives a waiting task to a worker that an abort is ending, or to none. */
const createWorker = (isNative: boolean): Workers =>
  createWorkers({ name: 'work', minThreads: 0, maxThreads: 1, idleTimeout: IDLE_MS, isolateWorkers: isNative })

/** Has a worker answer. The signal ends that worker. */
export async function answerInPool(
  { feature, route, isNative = false }: Endpoint,
  fields: object,
  { file, report }: Context,
  signal?: AbortSignal,
): Promise<Download> {
  const { turns, resting } = isNative ? nativePool : plainPool
  await turns.acquire()
  const worker = resting.pop() ?? createWorker(isNative)
  try {
    const task: Task = { feature, route, fields, file }
    return (await worker.run(task, { signal, channel: { postMessage: report } })) as Download
  } finally {
    if (!signal?.aborted) resting.push(worker)
    turns.release()
  }
}
