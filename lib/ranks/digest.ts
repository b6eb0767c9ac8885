import type { DeviceTotals } from '@/lib/explain/explanation'
import type { CollectiveOp } from '@/lib/profile/importers/collective-names'

/** Raise this when the digest of the same spans, or anything made of digests, would differ: kept ones are made again. */
export const RANKS_VERSION = 5

/** The `group` of all ranks, where a capture gives it no name. */
export const DEFAULT_GROUP = 'default'

/** One rank's part in a collective, a send or a receive. Times are nanoseconds of its own capture. */
export interface Call {
  op: CollectiveOp
  /** Its process group and that group's size, where the capture says. */
  group?: string
  groupSize?: number
  /** What this rank puts in. */
  bytes?: number
  /** Of a send or a receive, the rank at the other end, where the capture says. */
  peer?: number
  /** Its stream or thread, and its span. */
  track: number
  row: number
  /** When the program asked for it, when this rank was there for it, and when it was done. */
  issued: number
  start: number
  end: number
  /** Of a send or a receive that lasts until the program waits for it: when that wait began. */
  awaited?: number
  /** Of a reduction of gradients: which backward pass it belongs to, when that began, and the optimizer's steps so far. */
  gradient?: { pass: number; since: number; step: number }
}

/**
 * When a rank reaches each call and each round, as a function of when its calls end. A node's time is the latest of its
 * sources' times plus their weights. Node 0 is the capture's start, and the ends of calls have no sources here.
 */
export interface RankGraph {
  /** The edges into node n are offsets[n] up to offsets[n + 1]. */
  offsets: number[]
  sources: number[]
  weights: number[]
  /** Nodes, by call. */
  arrivals: number[]
  ends: number[]
  /** Nodes: the start of each round, then the end of the last. */
  marks: number[]
  finish: number
}

/** The laps of a rank's main thread. A parent precedes its children, and lap 0 is the thread. */
export interface RankLap {
  name: string
  parent: number
}

/** All that is asked of a rank once its spans are put away. */
export interface RankDigest {
  /** Undefined where the capture does not say. */
  rank?: number
  process: string
  /** In the order of their starts. */
  calls: Call[]
  start: number
  end: number
  /** The start of each round, then the end of the last. Without a loop, the capture is one round. */
  edges: number[]
  hasLoop: boolean
  laps: RankLap[]
  /** By round, then lap: the lap's own work, without its children and without waits for a device or another rank. */
  host: number[][]
  /** The same for the kernels and copies that it queued, without collectives. Empty without a device. */
  device: number[][]
  /** The outer laps as they came, for drawing: a lap, a start and an end for each. */
  instances: number[]
  /** The program without its profiler, and with it where that differs. */
  graph: RankGraph
  profiledGraph?: RankGraph
}

/** What one file gives: a digest for each process that takes part in the job. */
export interface FileDigest {
  ranks: RankDigest[]
  worldSize?: number
  backend?: string
  host?: string
  subgroups?: number[][]
  startUs?: number
  /** Over the whole file. */
  device?: DeviceTotals
  /** Why its prices cannot be trusted. */
  fault?: string
}

/** A rank of a job, with the file that it came from. */
export interface Member extends Omit<FileDigest, 'ranks'> {
  rank: number
  runId: string
  digest: RankDigest
}

export const isPointToPoint = ({ op }: Call): boolean => op === 'send' || op === 'recv' || op === 'send_recv'

/** Whether no rank can finish it before all have begun. */
export const needsEveryone = ({ op }: Call): boolean =>
  op.startsWith('all_') || op === 'reduce_scatter' || op === 'barrier'
