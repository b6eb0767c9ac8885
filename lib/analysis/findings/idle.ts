import { formatMs, formatNs, formatPercent, plural } from '@/lib/format'
import { NONE } from '@/lib/profile/span-table'
import { idleIn } from '../conservation'
import type { Coverage } from '../coverage'
import type { Evidence, Finding, Lap } from '../explanation'
import { ownHostScale } from '../laps'
import { endOf, lastAtMost, MS, US, type Window } from '../rows'
import { addTo, ranked } from '../tally'
import { evidenceOf, typicalInstance, type Observations } from './evidence'
import { code, codeOf, finding, matters } from './wording'

/** A device that is idle less than this is well fed. */
const MIN_IDLE_SHARE = 0.1
/** Pauses up to this long are the host's time between launches. */
const LAUNCH_PAUSE = 500 * US

function measurePauses(busy: Coverage, active: Window): { short: number; count: number; longest: Window } {
  const pauses = { short: 0, count: 0, longest: { from: active.from, to: active.from } }
  for (let index = 0; index <= busy.starts.length; index++) {
    const from = Math.max(busy.ends[index - 1] ?? -Infinity, active.from)
    const to = Math.min(busy.starts[index] ?? Infinity, active.to)
    if (to - from > pauses.longest.to - pauses.longest.from) pauses.longest = { from, to }
    if (to <= from || to - from > LAUNCH_PAUSE) continue
    pauses.short += to - from
    pauses.count++
  }
  return pauses
}

/** The operator or call of a lap that the device's idle time mostly falls in, if one does. */
function idlePart({ trace }: Observations, lap: Lap, busy: Coverage, active: Window): string | undefined {
  const { table, tree } = trace
  const { track } = tree.nodes[lap.id].thread
  const idle = new Map<string, number>()
  for (let row = table.trackOffsets[track]; row < table.trackOffsets[track + 1]; row++) {
    if (tree.partOf[row] !== row || tree.lapOf[row] !== lap.id) continue
    addTo(idle, tree.labelOf(row), idleIn(busy, active, table.start[row], endOf(table, row)))
  }
  const [[name, time] = ['', 0]] = ranked(idle)
  return time / MS > lap.deviceIdleMs / 2 ? name : undefined
}

/** The longest pause, with the device spans on either side of it. */
function pauseEvidence({ trace }: Observations, process: string, { from, to }: Window): Evidence {
  const { table } = trace
  const rows = (trace.processStreams.get(process) ?? []).flatMap((stream) => {
    const [first, end] = [table.trackOffsets[stream], table.trackOffsets[stream + 1]]
    const before = lastAtMost(table.start, from, first, end)
    const touches = (row: number): boolean => endOf(table, row) === from || table.start[row] === to
    return [before, before + 1].filter((row) => row >= first && row < end && touches(row))
  })
  return { rows, startNs: from, endNs: to }
}

/** A device with nothing to do, and what the thread that feeds it was doing meanwhile. */
export function findIdleDevice(observations: Observations): Finding[] {
  const { measured, trace, device } = observations
  return [...device.busy].flatMap(([process, busy]) => {
    const active = observations.active.get(process)
    const lead = trace.lanes.leads.get(process)
    if (!active || !lead) return []
    const length = active.to - active.from
    const idle = idleIn(busy, active, active.from, active.to)
    const laps = measured.laps
      .filter((lap) => trace.tree.nodes[lap.id].thread === lead && lap.deviceIdleMs > (idle / MS) * 0.01)
      .sort((a, b) => b.deviceIdleMs - a.deviceIdleMs)
    const [lap] = laps
    if (!lap || idle < length * MIN_IDLE_SHARE || !matters(measured, lap, idle / MS, 0.05)) return []

    const placeOf = (other: Lap): string => {
      if (other.parent === null)
        return measured.basis === 'ranges' ? 'code outside every lap' : 'code between traced calls'
      return other.childrenMs > 0 ? `the unlapped part of ${codeOf(other)}` : codeOf(other)
    }
    const pauses = measurePauses(busy, active)
    const isLaunchBound = pauses.short > idle / 2 && pauses.count >= 20
    const part = idlePart(observations, lap, busy, active)
    const extent = lap.deviceIdleMs > idle / MS / 2 ? 'mostly' : 'most often'
    const cause = isLaunchBound
      ? ': the host launches work more slowly than the device finishes it'
      : `, ${extent} while the host is in ${part ? `${code(part)}, in ` : ''}${placeOf(lap)}`
    const places = laps.slice(0, 4).map((other) => `${formatMs(other.deviceIdleMs)} in ${placeOf(other)}`)
    const subject = device.busy.size > 1 ? `The device of ${code(process)}` : 'The device'
    const stretch = length / MS > measured.wallMs * 0.9 ? 'the run' : `the ${formatNs(length)} in which it is in use`
    const instance = lap.parent === null || lap.count === 1 ? NONE : typicalInstance(observations, lap.id)
    return finding('idle-device', lap, idle / MS, {
      headline: `${subject} is idle for ${formatPercent(idle / length, 0)} of ${stretch}${cause}.`,
      detail:
        `Of ${formatNs(idle)} idle, the host spends ${new Intl.ListFormat('en-GB').format(places)}.` +
        (isLaunchBound
          ? ` ${plural(pauses.count, 'short pause')} of ${formatNs(pauses.short / pauses.count)} make up most of it: ` +
            'launch less often, as with fused kernels or a graph. The profiler lengthens such pauses.'
          : ''),
      scales: [part ? `host:${part}=0` : ownHostScale(lap)],
      evidence: evidenceOf(trace, [instance]) ?? pauseEvidence(observations, process, pauses.longest),
    })
  })
}
