import { spawn } from 'node:child_process'
import { keepTail } from '@/lib/runner/lines'
import type { JobRequest } from '@/lib/runner/protocol'
import type { Connection } from './launcher'

/** Runs a command that is, or leads to, a runner. It has a session of its own, so it outlives the supervisor. */
export function connectProcess(command: string, args: string[], job: JobRequest): Connection {
  const child = spawn(command, args, { detached: true })
  const stderrTail = keepTail(child.stderr)
  child.stdin.on('error', () => undefined).end(JSON.stringify(job))
  return {
    output: child.stdout,
    closed: new Promise((resolve) => {
      child.on('error', (error) => resolve(error.message)).on('close', () => resolve(stderrTail()))
    }),
  }
}
