import { availableParallelism } from 'node:os'
import { pathToFileURL } from 'node:url'
import { Semaphore } from 'async-mutex'
import { Tinypool } from 'tinypool'
import { programPath } from '@/lib/core/paths'
import type { Endpoint } from './endpoints'
import type { Context, Download } from './operation'
import type { Task } from './worker'

/** An idle worker soon goes, and with it the memory of the last large trace. */
const IDLE_MS = 15_000
/** More than there are cores, since an import may give way to a job for some seconds. */
const MOST_WORKERS = availableParallelism() + 6

const createPool = (): { turns: Semaphore; resting: Tinypool[] } => ({
  turns: new Semaphore(MOST_WORKERS),
  resting: [],
})
const [plainPool, nativePool] = [createPool(), createPool()]

/**
 * A process and not a thread, so that one which crashes or runs out of memory never takes the server along.
 * Each has a Tinypool to itself: a shared one gives a waiting task to a worker that an abort is ending, or to none.
 */
function createWorker(isNative: boolean): Tinypool {
  const worker = new Tinypool({
    filename: pathToFileURL(programPath('worker')).href,
    name: 'work',
    runtime: 'child_process',
    serialization: 'advanced',
    env: process.env as Record<string, string>,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: IDLE_MS,
    isolateWorkers: isNative,
  })
  // It died while it rested, or before it took its task.
  worker.on('error', () => worker.cancelPendingTasks())
  return worker
}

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
  } catch (error) {
    // What a handler threw arrives as its fields. An Error is the pool's own.
    if (!(error instanceof Error)) throw Object.assign(new Error(), error)
    throw signal?.aborted ? error : new Error('The worker died; it may have run out of memory.', { cause: error })
  } finally {
    if (!signal?.aborted) resting.push(worker)
    turns.release()
  }
}
