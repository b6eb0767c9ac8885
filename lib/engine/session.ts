import { availableParallelism } from 'node:os'
import { loadAddon, NATIVE_INSTRUMENTS, type Session } from './addon'
import type { FitSettings } from './settings'

export function threadCount(threads?: number): number {
  return threads ?? availableParallelism()
}

export function openSession(profile: FitSettings['profile'] = 'off', threads?: number): Session {
  return new (loadAddon().Session)(NATIVE_INSTRUMENTS.indexOf(profile), threadCount(threads))
}

export function withSession<T>(work: (session: Session) => T): T {
  const session = openSession()
  try {
    return work(session)
  } finally {
    session.close()
  }
}
