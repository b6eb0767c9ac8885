import { pathToFileURL } from 'node:url'
import { Tinypool, type Options } from 'tinypool'
import { programPath } from '@/lib/core/paths'

export type Workers = Tinypool

/** Processes and not threads, so that one which crashes or runs out of memory never takes its caller along. */
export function createWorkers(options: Options): Workers {
  const workers = new Tinypool({
    filename: pathToFileURL(programPath('worker')).href,
    runtime: 'child_process',
    serialization: 'advanced',
    env: process.env as Record<string, string>,
    ...options,
  })
  // One died while it rested, or before it took its task.
  return workers.on('error', () => workers.cancelPendingTasks())
}

/** The signal ends the worker that has the task. */
export async function runIn(workers: Workers, ...[task, options]: Parameters<Workers['run']>): Promise<unknown> {
  try {
    return await workers.run(task, options)
  } catch (error) {
    // What the task threw arrives as its fields. An Error is the pool's own.
    if (!(error instanceof Error)) throw Object.assign(new Error(), error)
    throw error.name === 'AbortError'
      ? error
      : new Error('A worker died; it may have run out of memory.', { cause: error })
  }
}
