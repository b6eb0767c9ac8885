import { InputError } from '@/lib/input-error'
import { quote } from '@/lib/text/issues'
import type { Launcher } from './launcher'
import { localLauncher } from './launchers/local'

export const LOCAL_TARGET = 'local'

/** The launcher for a job's target. */
export function launcherFor(target: string): Promise<Launcher> {
  if (target === LOCAL_TARGET) return Promise.resolve(localLauncher())
  return Promise.reject(new InputError(`No pod is called ${quote(target)}.`))
}
