import { resolve } from 'node:path'
import { InputError } from '@/lib/input-error'
import type { Job } from '@/lib/ledger/jobs'
import { findLaunch } from '@/lib/ledger/launches'
import { storedTargets } from '@/lib/ledger/pod-targets'
import { LOCAL_TARGET, type PodConfig } from '@/lib/pods/config'
import { quote, quoteList } from '@/lib/text/issues'
import type { Launcher } from './launcher'
import { localLauncher } from './launchers/local'

/** A pod that jobs can be sent to, other than this machine. */
export interface Target {
  name: string
  config: PodConfig
  origin: 'added' | 'project'
}

async function projectTargets(): Promise<Target[]> {
  const project = await (await import('@/lib/project')).loadProject()
  if (!project) return []
  return Object.entries(project.pods).map(([name, config]) => ({
    name,
    config: { ...config, sshConfig: config.sshConfig && resolve(project.folder, config.sshConfig) },
    origin: 'project',
  }))
}

/** The user's own pod comes before the project's of that name, so that no checkout can redirect it. */
export async function listTargets(): Promise<Target[]> {
  const added = (await storedTargets()).map((target): Target => ({ ...target, origin: 'added' }))
  return [...added, ...(await projectTargets()).filter(({ name }) => !added.some((own) => own.name === name))]
}

export async function getTarget(name: string): Promise<Target> {
  const targets = await listTargets()
  const target = targets.find((one) => one.name === name)
  if (target) return target
  if (name === LOCAL_TARGET) throw new InputError(`${quote(name)} is this machine, which has no settings as a pod.`)
  const known =
    targets.length > 0
      ? `There ${targets.length > 1 ? 'are' : 'is'} ${quoteList(targets.map((one) => one.name))}.`
      : '`lapbook pod add` adds one.'
  throw new InputError(`No pod is called ${quote(name)}. ${known}`)
}

export async function launcherFor(job: Job): Promise<Launcher> {
  const launch = await findLaunch(job.id)
  return launch ? new (await import('./launchers/remote')).RemoteLauncher(launch) : localLauncher()
}
