import { InputError } from '@/lib/core/errors'
import type { FitData } from '@/lib/engine/fit-spec'
import { runFreshFit } from '@/lib/engine/job/fresh-fit'
import type { FitReport } from '@/lib/engine/report'
import { NODES, type FitSettings } from '@/lib/engine/settings'
import type { JobContext } from '@/lib/platform/jobs/job-kind'
import { findDeviceObstacle } from '@/lib/platform/native/device'
import { machineId } from '@/lib/platform/pods/machine-id'
import type { Design } from '../design'
import { finiteMetrics, type EngineSubject } from '../engine'
import { profiledRunName, type BenchEvent } from '../spec'
import type { Arms } from './arms'
import { unpaused } from './pauses'

interface TimedFit {
  fit?: number
  report: FitReport
  pod: string
  wallS: number
  /** Fewer than were asked for, if it stopped early. */
  roundsRun: number
}

/** One fit in a fresh process, on the sides that it asked for. */
export async function timeFit(
  spec: { name?: string; data: FitData; settings: FitSettings },
  timeoutS: number,
  recordIn?: JobContext,
): Promise<TimedFit> {
  const signal = AbortSignal.timeout(Math.ceil(timeoutS * 1000))
  const started = performance.now()
  const { fit, report, pod, roundsRun } = await runFreshFit(spec, { signal, recordIn }).catch((error: unknown) => {
    throw signal.aborted ? new Error(`timed out after ${timeoutS} s`) : error
  })
  const wallS = (performance.now() - started) / 1000
  const { place } = spec.settings
  const moved = NODES.find((node) => place[node] && place[node] !== report.placement[node])
  if (moved)
    throw new Error(
      [`ran ${moved} on the ${report.placement[moved]}, against its settings.`, ...report.notes].join(' '),
    )
  return { fit, report, wallS, roundsRun, pod: machineId(pod) }
}

export function engineArms(subject: EngineSubject, design: Design, context: JobContext): Arms {
  const { data } = subject
  const obstacle = findDeviceObstacle()
  if (obstacle?.isSurprise)
    context.emit<BenchEvent>({
      type: 'note',
      text: `Before and after both ran on the CPU, not the GPU: ${obstacle.reason}.`,
    })
  return {
    async measure(arm) {
      const { report, pod, wallS, retakes } = await unpaused(() =>
        timeFit({ data, settings: subject[arm] }, design.timeoutS),
      )
      const { fitS, ingestS, trainS, trees } = report
      const reported = new Map(Object.entries({ wall: wallS, fitS, ingestS, trainS, trees, ...finiteMetrics(report) }))
      const read = (name: string): number => {
        const value = reported.get(name)
        if (value === undefined) throw new InputError(`reports no ${name}, only ${[...reported.keys()].join(', ')}`)
        return value
      }
      const numbers = Object.fromEntries(Object.keys(design.gates.equal ?? {}).map((name) => [name, read(name)]))
      return { value: read(design.metric.name), wallS, retakes, pod, numbers, outputHash: report.modelHash }
    },

    async profile(arm) {
      const { profile } = subject[arm]
      const settings = { ...subject[arm], profile: profile === 'off' ? 'sync' : profile } as const
      const { fit } = await timeFit({ name: profiledRunName(subject, arm), data, settings }, design.timeoutS, context)
      if (fit !== undefined) context.emit<BenchEvent>({ type: 'profiled-fit', arm, fit })
    },
  }
}
