import { entryOf, sumOf } from '@/lib/core/collections'
import { isInputError } from '@/lib/core/errors'
import { matchesWildcards } from '@/lib/core/wildcards'
import { Intervals } from '@/lib/explain/coverage'
import { Changes, type Change } from '@/lib/explain/replay/changes'
import type { SpanProfile } from '@/lib/explain/replay/unprofiled'
import { nameOf } from '@/lib/explain/rows'
import type { Scale } from '@/lib/price/scale'
import { changesOf } from '@/lib/price/targets'
import { isDeviceKind, type SpanIndex } from '@/lib/profile/span-table'
import type { RankGraph } from '../digest'
import type { Level } from '../pricing/levels'
import { LapTimes } from './lap-times'
import { distil } from './rank-graph'
import { rankProgramsOf, type RankProgram } from './rank-program'

/** What one price changes on one rank. */
export interface RankEdit {
  process: string
  scales: Scale[]
  levels: Level[][]
  /** Whether the profiler's cost is in question, and so a second graph is needed. */
  withProfiler: boolean
}

export interface ChangedRank {
  graph: RankGraph
  profiledGraph?: RankGraph
  /** By call: what multiplies its time moving bytes. */
  factors: number[]
  removed: number
  /** By scale: why this rank has nothing of that name, if so. */
  faults: (string | undefined)[]
}

function levelChanges(program: RankProgram, times: LapTimes, levels: Level[]): Change[] {
  const factors = new Map(levels.map(([round, lap, side, factor]) => [`${round} ${lap} ${side}`, factor]))
  const stretches = new Map<number, Intervals>()
  times.forEachStretch((round, lap, start, end) => {
    const factor = factors.get(`${round} ${lap} host`)
    if (factor !== undefined) entryOf(stretches, factor, () => new Intervals()).add(start, end)
  })
  const onDevice = new Map<SpanIndex, number>()
  times.forEachWork((round, lap, row) => {
    const factor = factors.get(`${round} ${lap} device`)
    if (factor !== undefined) onDevice.set(row, factor)
  })
  return [
    ...[...stretches].map(([factor, all]): Change => ({
      type: 'stretches',
      lane: program.lead.track,
      stretches: all.union(),
      factor,
    })),
    { type: 'device', rows: onDevice.keys(), factor: (row) => onDevice.get(row) ?? 1 },
  ]
}

/** A wait for gloo is no span, so a scale that stops a lap's calls from blocking does not find it by itself. */
function unblocking({ trace, lead, waits, calls }: RankProgram, scale: Scale): Change[] {
  if (scale.side !== 'wait') return []
  const own = changesOf(trace, { ...scale, side: 'host' }).find(
    (change) => change.type === 'stretches' && change.lane === lead.track,
  )
  const inside = waits.filter(({ from }) => own?.type === 'stretches' && own.stretches.covers(from))
  return [{ type: 'unblock', rows: inside.map(({ call }) => calls[call].row) }]
}

/** The host and device time that the changes take away, without waits and collectives. */
function workRemoved(program: RankProgram, changes: Changes): number {
  const { trace, unprofiled, lead, calls, deviceRows, blocked } = program
  const collectives = new Set(calls.map(({ row }) => row))
  const onDevice = sumOf(deviceRows, (row) =>
    collectives.has(row) ? 0 : trace.table.duration[row] - changes.deviceTime(row),
  )
  const [before, after] = [unprofiled.unchanged, changes].map((some) =>
    unprofiled.course.paceOf(unprofiled.world, some, lead.track),
  )
  const shortened = (from: number, to: number): number => before.between(from, to) - after.between(from, to)
  return (
    onDevice +
    shortened(0, lead.end) -
    sumOf(blocked.starts.keys(), (at) => shortened(blocked.starts[at], blocked.ends[at]))
  )
}

function changeRank(program: RankProgram, { scales, levels, withProfiler }: RankEdit): ChangedRank {
  const { trace, calls, profiled } = program
  const { table } = trace
  const faults: ChangedRank['faults'] = []
  const list = scales.flatMap((scale, at) => {
    try {
      return [...changesOf(trace, scale), ...unblocking(program, scale)]
    } catch (error) {
      if (!isInputError(error)) throw error
      faults[at] = error.message
      return []
    }
  })
  const times = levels.length > 0 ? new LapTimes(program) : undefined
  const changes = new Changes(trace, [
    ...list,
    ...levels.flatMap((some) => (times ? levelChanges(program, times, some) : [])),
  ])
  // A collective on the host is no part of the lap that waits for it, so only its own name scales it.
  const hostFactor = (name: string): number =>
    scales.reduce(
      (product, { side, lap, factor }) =>
        (side === 'host' || side === 'both') && matchesWildcards(lap, name) ? product * factor : product,
      1,
    )
  return {
    graph: distil(program, changes),
    profiledGraph: withProfiler && profiled ? distil(program, changes, profiled) : undefined,
    factors: calls.map(({ row }) =>
      isDeviceKind(table.kind[row]) ? changes.deviceFactor(row) : hostFactor(nameOf(table, row)),
    ),
    removed: workRemoved(program, changes),
    faults,
  }
}

/** Distils the ranks of one file again, once for each edit. */
export function changeRanks(profile: SpanProfile, edits: RankEdit[]): ChangedRank[] {
  const programs = new Map(rankProgramsOf(profile).map((program) => [program.lead.process, program]))
  return edits.map((edit) => {
    const program = programs.get(edit.process)
    if (!program) throw new Error(`The spans have no process ${edit.process}, though their digest has.`)
    return changeRank(program, edit)
  })
}
