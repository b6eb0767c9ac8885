import { programPath } from '@/lib/paths'
import { Journal } from '@/lib/runner/journal'
import { isInsideJob } from '@/lib/runner/pod-lock'
import { connectProcess } from '../connect-process'
import type { Launcher } from '../launcher'

export function localLauncher(): Launcher {
  return {
    queues: !isInsideJob(),
    patienceMs: 3000,
    connect: (job, after) =>
      Promise.resolve(connectProcess(process.execPath, [programPath('runner'), '--after', String(after)], job)),
    cancel: (jobId) => Promise.resolve(new Journal(jobId).requestCancel()),
    forget: (jobId) => Promise.resolve(new Journal(jobId).remove()),
  }
}
