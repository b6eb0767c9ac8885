import { lastAtMost } from '@/lib/core/binary-search'
import { entryOf } from '@/lib/core/collections'
import type { Thread } from '@/lib/explain/graph/lanes'
import { endOf, nameOf } from '@/lib/explain/rows'
import type { Trace } from '@/lib/explain/trace'
import * as names from '@/lib/profile/importers/collective-names'
import { SpanRole } from '@/lib/profile/span-roles'
import { hasRole, NONE, SpanFlag, SpanKind, type SpanIndex, type SpanTable } from '@/lib/profile/span-table'
import { DEFAULT_GROUP, type Call } from '../digest'

/** A call, with the host span that asked for it, or NONE. */
export type FoundCall = Call & { asker: SpanIndex }

export const mayHaveCalls = (table: SpanTable): boolean =>
  table.names.some((name) => names.isHostCollective(name) || names.isCollectiveKernel(name))

function around(table: SpanTable, row: SpanIndex): SpanIndex[] {
  const rows: SpanIndex[] = []
  for (let outer = row; outer !== NONE; outer = table.parent[outer]) rows.push(outer)
  return rows
}

/** The rows of some tracks whose name passes a test. */
function rowsNamed(table: SpanTable, tracks: number[], test: (name: string) => boolean): SpanIndex[] {
  const isNamed = table.names.map(test)
  const rows: SpanIndex[] = []
  for (const track of isNamed.includes(true) ? tracks : []) {
    for (let row = table.trackOffsets[track]; row < table.trackOffsets[track + 1]; row++) {
      if (isNamed[table.name[row]]) rows.push(row)
    }
  }
  return rows.sort((a, b) => table.start[a] - table.start[b])
}

/** NCCL's own ranges lie beside a launch, in the group that it ends, and not around it. */
function groupedWith(table: SpanTable, launch: SpanIndex): SpanIndex[] {
  const groupEnd = around(table, launch).find((row) => nameOf(table, row) === 'ncclGroupEnd') ?? NONE
  const rows: SpanIndex[] = []
  for (let row = groupEnd - 1; row >= 0 && table.track[row] === table.track[launch]; row--) {
    if (row === table.parent[groupEnd] || /^ncclGroup/.test(nameOf(table, row))) break
    if (table.argSets[table.args[row]].message) rows.push(row)
  }
  return rows
}

function ofKernel({ table, queues }: Trace, row: SpanIndex, rank: number | undefined): FoundCall {
  const asker = queues.partner[row]
  const outer = asker === NONE ? [] : around(table, asker)
  const described = outer.filter((one) => names.describesCollective(nameOf(table, one)))
  const stated = [row, ...outer].map((one) => table.argSets[table.args[one]].message).find(Boolean)
  const parts =
    stated || asker === NONE
      ? []
      : groupedWith(table, asker).flatMap((one) => table.argSets[table.args[one]].message ?? [])
  const message = stated ?? parts.at(0)
  const titles = [stated?.collective ?? '', ...[...described, row].map((one) => nameOf(table, one))]
  // RCCL runs every collective through one kernel; with no range to name it, it is taken to need every rank.
  const op = [...titles, message?.collective ?? ''].map(names.opOfName).find(Boolean) ?? 'all_reduce'
  const sent = (stated ? [stated] : parts).filter(
    ({ collective }) => parts.length < 2 || names.opOfName(collective) !== 'recv',
  )
  const bytes = sent.reduce((sum, { inElements, elementBytes = NaN }) => sum + inElements * elementBytes, 0)
  const peers = titles.map(names.peersOfName).find(Boolean)
  return {
    op,
    group: message?.group && `${message.group}${message.groupStart ? ` from ${message.groupStart}` : ''}`,
    groupSize: message?.groupSize,
    bytes: bytes || described.map((one) => names.bytesOfInput(table.argSets[table.args[one]])).find(Boolean),
    // A range counts ranks within its group, which is known to be the job only where it has this rank's number.
    peer: message?.peer ?? (peers && peers.own === rank ? peers.other : undefined),
    track: table.track[row],
    row,
    asker,
    issued: queues.issued[row],
    start: table.start[row],
    end: endOf(table, row),
  }
}

/**
 * gloo starts two threads for each group as it is made, the default one first. So where every group of a rank shows
 * both, their ids say whose they are.
 */
function groupsOfThreads(
  table: SpanTable,
  rows: SpanIndex[],
  subgroups: number[][],
): Map<number, Pick<Call, 'group' | 'groupSize'>> {
  const idOf = (track: number): number => Number(/\d+/.exec(table.tracks[track].name)?.[0])
  const threads = [...new Set(rows.map((row) => table.track[row]))].sort((a, b) => idOf(a) - idOf(b))
  if (subgroups.length === 0 || threads.length !== 2 * (subgroups.length + 1)) return new Map()
  const groups = [
    { group: DEFAULT_GROUP },
    ...subgroups.map((ranks) => ({ group: `${ranks[0]}, ${ranks[1]}, ${ranks.length}`, groupSize: ranks.length })),
  ]
  return new Map(threads.map((track, at) => [track, groups[at >> 1]]))
}

/** A backend's threads take collectives in the order in which they were asked for. */
function onHost(table: SpanTable, threads: number[], subgroups: number[][]): FoundCall[] {
  const asked = new Map<string | undefined, { rows: SpanIndex[]; next: number }>()
  const kindOf = (row: SpanIndex): string | undefined => names.opOfName(nameOf(table, row))
  for (const row of rowsNamed(table, threads, names.asksForCollective)) {
    entryOf(asked, kindOf(row), () => ({ rows: [], next: 0 })).rows.push(row)
  }
  const rows = rowsNamed(table, threads, names.isHostCollective)
  const kinds = new Set(rows.map(kindOf))
  const isMessage = (row: SpanIndex): boolean => kindOf(row) === 'send' || kindOf(row) === 'recv'
  const groups = groupsOfThreads(
    table,
    rows.filter((row) => !isMessage(row)),
    subgroups,
  )
  // A range that is still open as the profiler stops states no inputs; an earlier call for the same tensors did.
  const sizes = new Map<string, number>()
  const bytesOf = (row: SpanIndex, asker: SpanIndex): number | undefined => {
    const stated = names.bytesOfInput(table.argSets[table.args[row]])
    if (asker === NONE) return stated
    const tensors = `${table.name[asker]} ${table.argSets[table.args[asker]].shapes?.join()}`
    if (stated !== undefined) sizes.set(tensors, stated)
    return stated ?? sizes.get(tensors)
  }
  return rows.flatMap((row) => {
    const op = names.opOfName(nameOf(table, row))
    if (!op) return []
    // gloo carries out a reduce-scatter as an all-reduce.
    const standIn = op === 'all_reduce' && !kinds.has('reduce_scatter') ? asked.get('reduce_scatter') : undefined
    const nextAt = (queue?: { rows: SpanIndex[]; next: number }): number =>
      table.start[queue?.rows[queue.next] ?? NONE] ?? Infinity
    const queue = nextAt(standIn) < nextAt(asked.get(op)) ? standIn : asked.get(op)
    const asker = queue && nextAt(queue) <= table.start[row] ? queue.rows[queue.next++] : NONE
    return {
      op,
      ...groups.get(table.track[row]),
      bytes: bytesOf(row, asker),
      peer:
        isMessage(row) && asker !== NONE && subgroups.length === 0
          ? names.peerOfInputs(table.argSets[table.args[asker]])
          : undefined,
      track: table.track[row],
      row,
      asker,
      issued: table.start[asker === NONE ? row : asker],
      start: table.start[row],
      end: endOf(table, row),
    }
  })
}

/** Numbers the backward passes that reduce gradients. A pass ends where the main thread runs a forward operator. */
function markGradients(table: SpanTable, calls: FoundCall[], threads: number[], lead: Thread): void {
  const isBackward = (row: SpanIndex): boolean =>
    (table.trackRoles[table.track[row]] & SpanRole.Backward) !== 0 ||
    around(table, row).some((outer) => hasRole(table, outer, SpanRole.Backward))
  const reductions = calls.filter(({ op, asker }) => op === 'all_reduce' && asker !== NONE && isBackward(asker))
  if (reductions.length === 0) return
  const [forwards, backwards, steps]: number[][] = [[], [], []]
  for (const track of threads) {
    let coveredUntil = -Infinity
    for (let row = table.trackOffsets[track]; row < table.trackOffsets[track + 1]; row++) {
      const isStep = hasRole(table, row, SpanRole.Optimizer) && nameOf(table, row).includes('.step#')
      if (isStep) steps.push(table.start[row])
      if (
        table.start[row] < coveredUntil ||
        table.flags[row] & SpanFlag.Frame ||
        !hasRole(table, row, SpanRole.Framework)
      )
        continue
      coveredUntil = endOf(table, row)
      if (hasRole(table, row, SpanRole.Backward)) backwards.push(table.start[row])
      else if (track === lead.track) forwards.push(table.start[row])
    }
  }
  for (const times of [backwards, steps]) times.sort((a, b) => a - b)
  for (const call of reductions) {
    const pass = lastAtMost(forwards, call.issued)
    const since = backwards.at(lastAtMost(backwards, forwards[pass] ?? -Infinity) + 1) ?? call.issued
    call.gradient = { pass, since, step: lastAtMost(steps, call.issued) + 1 }
  }
}

/** The collectives, sends and receives of one process, in the order of their starts. */
export function findCalls(trace: Trace, lead: Thread, subgroups: number[][] = []): FoundCall[] {
  const { table, lanes, processStreams } = trace
  const threads = [...lanes.threads.values()]
    .filter(({ process }) => process === lead.process)
    .map(({ track }) => track)
  const kernels = rowsNamed(table, processStreams.get(lead.process) ?? [], names.isCollectiveKernel)
  const { rank } = table.tracks[lead.track]
  const calls = [
    ...kernels.filter((row) => table.kind[row] === SpanKind.Kernel).map((row) => ofKernel(trace, row, rank)),
    ...onHost(table, threads, subgroups),
  ].filter(({ groupSize }) => groupSize !== 1)
  markGradients(table, calls, threads, lead)
  return calls.sort((a, b) => a.start - b.start)
}
