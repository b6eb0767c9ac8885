import { readdirSync, readFileSync } from 'node:fs'
import { codeOf } from './errors'
import { isPresent, thisHost } from './hosts'

/** Undefined once the process has gone. */
function readProc(path: string): string | undefined {
  try {
    return readFileSync(`/proc/${path}`, 'utf8')
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EPERM', 'EACCES'].includes(codeOf(error) ?? '')) return undefined
    throw error
  }
}

interface ProcessStatus {
  name: string
  /** As `ps` shows it: T is stopped. */
  state: string
  group: number
  startTime: string
  /** Hundredths of a second on a core, so far. */
  ticks: number
}

/** Undefined once it has died. */
export function processStatus(pid: number): ProcessStatus | undefined {
  const stat = readProc(`${pid}/stat`)
  if (!stat) return undefined
  // proc(5): the state is field 3, the group 5, CPU time 14 and 15, and the start time 22. The name may hold anything.
  const nameEnd = stat.lastIndexOf(')')
  const fields = stat.slice(nameEnd + 2).split(' ')
  if ('ZX'.includes(fields[0])) return undefined
  return {
    name: stat.slice(stat.indexOf('(') + 1, nameEnd),
    state: fields[0],
    group: Number(fields[2]),
    startTime: fields[19],
    ticks: Number(fields[11]) + Number(fields[12]),
  }
}

/** Names a living process in a way that a reused pid or a reboot cannot mimic. Undefined once it has died. */
export function processIdentity(pid: number): string | undefined {
  const status = processStatus(pid)
  return status && `${pid}:${status.startTime}:${thisHost()}`
}

/** What a process's main thread has started, and so on down. */
export function descendantsOf(pid: number): number[] {
  const children = readProc(`${pid}/task/${pid}/children`)?.match(/\d+/g)?.map(Number) ?? []
  return children.flatMap((child) => [child, ...descendantsOf(child)])
}

/** The names of the living processes of a group. */
export function namesInGroup(leader: number): string[] {
  if (!signalGroup(leader, 0)) return []
  const statuses = readdirSync('/proc').map((entry) => (/^\d+$/.test(entry) ? processStatus(Number(entry)) : undefined))
  return statuses.flatMap((status) => (status?.group === leader ? status.name : []))
}

export const pidOf = (identity: string): number => Number.parseInt(identity)

const hostOf = (identity: string): string => identity.split(':').slice(2).join(':')

/** Whether its pid means anything on this host. 0.1.0 named only the boot. */
export const isHere = (identity: string): boolean => thisHost().startsWith(hostOf(identity))

/** A process of another host counts as alive for as long as that host is at work in the data folder. */
export function isAlive(identity: string | null | undefined): boolean {
  if (!identity) return false
  if (!isHere(identity)) return isPresent(hostOf(identity))
  return identity.includes(':') && processIdentity(pidOf(identity))?.startsWith(identity) === true
}

/** Signals every process of a group, and says whether there was any. */
export function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-leader, signal)
  } catch (error) {
    if (codeOf(error) !== 'ESRCH') throw error
    return false
  }
}
