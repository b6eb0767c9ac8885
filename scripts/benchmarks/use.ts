import type { TestServer } from '@/lib/testing/start-server'

export interface ToolCall {
  name: string
  arguments: Record<string, unknown>
}

/** One use of a feature. An interface that does not offer it is left out. */
export interface Use {
  /** Its row's title, in Markdown. */
  name: string
  cli?: string[]
  /** A path to GET, or the calls to make. */
  api?: string | (() => Promise<unknown>)
  tool?: ToolCall
  library?: () => unknown
  page?: string
  /** What the page shows once it has its answer; the first row of a table unless told. */
  shows?: string
  /** Runs before each timing, off the clock. */
  reset?: () => Promise<unknown>
}

export interface Bed {
  home: string
  /** Where the commands, the server and the agent look for a project file. */
  project: string
  server: TestServer
}

export interface Feature {
  unit: string
  /** Small, usual and ten times that; or one size, where a larger would only time the user's program. */
  sizes: [number, number, number] | [number]
  /** Each use is timed before the next is asked for, so it may read what the last one stored. */
  uses: (size: number, bed: Bed) => AsyncIterable<Use> | Iterable<Use>
}

export const PICTURE = 'main section svg:not(.lucide)'
