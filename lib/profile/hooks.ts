import type { Run } from '@/lib/platform/ledger/run'
import type { Imported, ImportedRun } from './imported'
import type { Profile } from './profile'
import type { ListedRun } from './run-query'

/** What a later feature adds to a run in the list. */
export type RunDetails = Partial<Pick<ListedRun, 'metrics' | 'settings' | 'headline' | 'variant'>>

export interface Digest {
  wallMs?: number
  conclusion?: string
  /** Runs inside the transaction that adds the run. */
  store: (runId: string) => Promise<void>
}

export interface FileTask {
  path: string
  name: string
  example?: boolean
  isAmongMany?: boolean
}

/** `isUnknown` says that the error is only of a format that Lapbook does not read. */
export type FileOutcome = Imported & { error?: string; isUnknown?: boolean }

export interface JoinOptions {
  name?: string
  /** By run: the folder or archive that its file came from, which names a job that has no `name`. */
  origins?: Map<string, string>
  /** The caller knows that the runs are the ranks of one job. */
  isOneJob?: boolean
}

declare module '@/lib/platform/feature' {
  interface Hooks {
    /** By id, for those of these runs that are the feature's own. */
    runDetails: (runIds: string[]) => Promise<Map<string, RunDetails>>
    /** Runs inside the transaction that deletes the run. */
    onRunDeleted: (run: Run) => Promise<void>
    /** Works out what pages will need while an imported profile is still in memory. Of one rank among many, only what its job needs. */
    digestImport: (profile: Profile, isRank: boolean) => Promise<Digest | undefined>
    /** Imports one file of many, in a worker. */
    importOne: (task: FileTask) => Promise<FileOutcome>
    /** Puts one run in the place of the ranks of each job. */
    joinRanks: (runs: ImportedRun[], options: JoinOptions) => Promise<ImportedRun[]>
  }
}
