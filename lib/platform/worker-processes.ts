import { pathToFileURL } from 'node:url'
import { Tinypool, type Options } from 'tinypool'
import { programPath } from '@/lib/core/paths'

/** A signal given to `run` ends the worker that has the task. */
export type Workers = Pick<Tinypool, 'run' | 'destroy'>

function rethrow(error: unknown): never {
  // What the task threw arrives as its fields. An Error is the pool's own.
  if (!(error instanceof Error)) throw Object.assign(new Error(), error)
  if (error.name === 'AbortError') throw error
  throw new Error('A worker died; it may have run out of memory.', { cause: error })
}

/** Processes and not threads, so that one which crashes or runs out of memory never takes its caller along. */
export function createWorkers(options: Options): Workers {
  const pool = new Tinypool({
    filename: pathToFileURL(programPath('worker')).href,
    runtime: 'child_process',
    serialization: 'advanced',
    env: process.env as Record<string, string>,
    ...options,
  })
  // One died while it rested, or before it took its task.
  pool.on('error', () => pool.cancelPendingTasks())
  return { run: (...task) => pool.run(...task).catch(rethrow), destroy: () => pool.destroy() }
}
