import { splitCall } from '@/lib/explain/blocking'
import { Intervals, type Coverage } from '@/lib/explain/coverage'
import type { Thread } from '@/lib/explain/graph/lanes'
import type { World } from '@/lib/explain/replay/course'
import type { ReplayStep } from '@/lib/explain/replay/schedule'
import { Unprofiled, unprofiledOf, type SpanProfile } from '@/lib/explain/replay/unprofiled'
import { endOf } from '@/lib/explain/rows'
import type { Trace } from '@/lib/explain/trace'
import type { SpanIndex } from '@/lib/profile/span-table'
import { findCalls, type FoundCall } from './calls'
import { findWaits, type Wait } from './pauses'

/** One process of a capture, as a rank. */
export interface RankProgram {
  trace: Trace
  unprofiled: Unprofiled
  /** The capture as it was, with the profiler's cost left in. Undefined if it has none. */
  profiled: World | undefined
  lead: Thread
  calls: FoundCall[]
  waits: Wait[]
  /** When its main thread waits for a device or another rank. */
  blocked: Coverage
  edges: number[]
  steps: ReplayStep[]
  deviceRows: SpanIndex[]
}

/** The processes of one capture share a clock, so one without the lead's laps takes the lead's rounds. */
function roundEdges({ trace: { table, tree, lanes }, loop }: Unprofiled, lead: Thread): number[] {
  if (!loop) return [lead.start, lead.end]
  const last = loop.ends[loop.ends.length - 1]
  if (lead === lanes.lead) return [...loop.starts, last]
  const path = tree.pathOf(loop.lap).join('/')
  const twin = tree.nodes.find(({ id, thread }) => thread === lead && tree.pathOf(id).join('/') === path)
  const rows = twin ? tree.instancesOf(twin.id) : []
  if (rows.length !== loop.starts.length) return [...loop.starts, last]
  const lastEnd = last + endOf(table, rows[rows.length - 1]) - endOf(table, loop.rows[rows.length - 1])
  return [...rows.map((row) => table.start[row]), lastEnd]
}

function programOf(unprofiled: Unprofiled, lead: Thread, calls: FoundCall[]): RankProgram {
  const { trace, course } = unprofiled
  const edges = roundEdges(unprofiled, lead)
  const waits = findWaits(trace, lead, calls, edges)
  const steps = course.schedule.steps.filter(({ thread }) => thread.process === lead.process)
  const blocked = new Intervals()
  for (const { from, until } of waits) blocked.add(from, until)
  for (const step of steps) {
    if (step.type !== 'block' || step.thread.lane !== lead.track) continue
    const { wait, transfer } = splitCall(trace, step.index)
    blocked.add(step.time, step.time + wait + transfer)
  }
  const streams = new Set(trace.processStreams.get(lead.process))
  const deviceRows = course.schedule.deviceRows.filter((row) => streams.has(trace.table.track[row]))
  const profiled = unprofiled.overhead.isNone ? undefined : { ...unprofiled.world, overhead: 0 }
  return { trace, unprofiled, profiled, lead, calls, waits, blocked: blocked.union(), edges, steps, deviceRows }
}

/** The processes that have collectives, in the order of their GPUs; with none, the one that leads. */
export function rankProgramsOf(profile: SpanProfile): RankProgram[] {
  // A real round holds the waits for other ranks, so only the whole job can be fitted to it.
  const { recording, roundMs } = profile
  const untimed = { ...profile, roundMs: undefined, recording: recording && { ...recording, timers: [] } }
  const unprofiled = recording || roundMs ? new Unprofiled(untimed, { roundMs: 0 }) : unprofiledOf(profile)
  const { trace } = unprofiled
  const found = [...trace.lanes.leads.values()].map((lead) => ({
    lead,
    calls: findCalls(trace, lead, profile.machine.subgroups),
  }))
  const talking = found.filter(({ calls }) => calls.length > 0)
  const deviceOf = ({ calls }: (typeof found)[number]): number => {
    const track = trace.table.tracks[calls[0].track]
    return track.type === 'stream' ? track.device : 0
  }
  const byProcess = new Intl.Collator('en', { numeric: true }).compare
  talking.sort((a, b) => deviceOf(a) - deviceOf(b) || byProcess(a.lead.process, b.lead.process))
  const chosen = talking.length > 0 ? talking : found.filter(({ lead }) => lead === trace.lanes.lead)
  return chosen.map(({ lead, calls }) => programOf(unprofiled, lead, calls))
}
