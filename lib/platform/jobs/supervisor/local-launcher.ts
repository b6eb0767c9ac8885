import { programPath } from '@/lib/core/paths'
import { isInsideJob } from '@/lib/platform/pods/pod-lock'
import { Journal } from '../runner/journal'
import { connectProcess } from './connect-process'
import type { Launcher } from './launcher'

export function localLauncher(): Launcher {
  return {
    queues: !isInsideJob(),
    patienceMs: 3000,
    sharesDisk: true,
    connect: (job, after) =>
      Promise.resolve(connectProcess(process.execPath, [programPath('runner'), '--after', String(after)], job)),
    cancel: (jobId) => Promise.resolve(new Journal(jobId).requestCancel()),
    forget: (jobId) => Promise.resolve(new Journal(jobId).remove()),
  }
}
