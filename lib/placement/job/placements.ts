import { InputError } from '@/lib/core/errors'
import type { Dataset } from '@/lib/engine/data/dataset'
import { describePlacement } from '@/lib/engine/describe-fit'
import { describeData } from '@/lib/engine/fit-spec'
import { loadData, runFit } from '@/lib/engine/job/run-fit'
import { NODES, type Placement } from '@/lib/engine/settings'
import { defineJob, type JobContext } from '@/lib/platform/jobs/job-kind'
import type { EventBody } from '@/lib/platform/jobs/protocol'
import { whyNoDevice } from '@/lib/platform/native/device'
import {
  everyPlacement,
  fitTimingSchema,
  placementOf,
  placementsSpecSchema,
  type FitTiming,
  type PlacementEvent,
  type PlacementsSpec,
} from '../engine-jobs'
import { probeLink, requireDevice } from './probe'
import { takeInRounds } from './rounds'

const onHost = (...nodes: string[]): Placement =>
  placementOf((node) => (nodes.includes(NODES[node]) ? 'host' : 'device'))

/** The fits that a model comes from. In the last two, nearly every buffer crosses, once in each direction. */
const ANCHORS = [onHost(...NODES), onHost(), onHost('build', 'score'), onHost('bin', 'gradients', 'find', 'partition')]

/** A fit whose events are held back, so that only the typical one of several need become a run. */
interface HeldFit {
  timing: FitTiming
  events: EventBody[]
}

function typicalOf(fits: HeldFit[]): HeldFit {
  return fits.toSorted((a, b) => a.timing.fitS - b.timing.fitS)[(fits.length - 1) >> 1]
}

class PlacementBench {
  private done = 0

  constructor(
    private readonly context: JobContext,
    private readonly spec: PlacementsSpec,
    private readonly dataset: Dataset,
    private readonly fitCount: number,
  ) {}

  async fit(place: Placement, keepEvents: boolean): Promise<HeldFit> {
    const { data, settings } = this.spec
    this.context.progress(this.done++, this.fitCount, describePlacement(place))
    const events: EventBody[] = []
    const holding: JobContext = {
      ...this.context,
      nextRun: () => 0,
      emit: (event) => void (keepEvents && events.push(event)),
    }
    const { report } = await runFit(holding, {
      name: `${describeData(data)}, ${describePlacement(place)}`,
      data,
      settings: { ...settings, place, profile: 'sync' },
      load: () => this.dataset,
    })
    if (NODES.some((node) => report.placement[node] !== place[node])) {
      throw new InputError(`The engine could not run ${describePlacement(place)}. ${report.notes.join(' ')}`)
    }
    return { timing: fitTimingSchema.parse(report), events }
  }

  /** Makes a held fit a run of the job. */
  keep({ events }: HeldFit): number {
    const fit = this.context.nextRun()
    for (const event of events) this.context.emit({ ...event, fit })
    return fit
  }

  reportSides(fits: HeldFit[][]): void {
    const sides = fits.map((held) => ({ fit: this.keep(typicalOf(held)), timings: held.map(({ timing }) => timing) }))
    this.context.emit<PlacementEvent>({ type: 'sides-measured', sides })
  }

  reportTrial(fits: HeldFit[], asRun: boolean): void {
    const typical = typicalOf(fits)
    const trial = {
      typical: { ...typical.timing, edges: typical.timing.edges.filter(({ crossedBytes }) => crossedBytes > 0) },
      fitS: fits.map(({ timing }) => timing.fitS),
      modelHashes: [...new Set(fits.map(({ timing }) => timing.modelHash))],
    }
    this.context.emit<PlacementEvent>({ type: 'placement-tried', trial, fit: asRun ? this.keep(typical) : undefined })
  }
}

export const job = defineJob({
  spec: placementsSpecSchema,
  async run(spec, context) {
    const placements = spec.placements === 'all' ? everyPlacement() : spec.placements
    if (placements.some((placement) => Object.values(placement).includes('device')))
      requireDevice('A placement on the device')
    const isDeriving = spec.modelId === undefined
    const hasDevice = !whyNoDevice()
    const anchored = isDeriving ? ANCHORS.slice(0, hasDevice ? undefined : 1) : []
    const warmUps = isDeriving ? anchored.slice(0, 2) : placements.slice(0, 1)
    const [anchors, trials] = [anchored, placements].map((some) =>
      some.map((placement) => ({ placement, fits: [] as HeldFit[] })),
    )
    const turns = takeInRounds(anchors, trials, spec.repeats)
    const dataset = await loadData(spec.data, spec.settings.objective)
    const bench = new PlacementBench(context, spec, dataset, warmUps.length + turns.length)

    // A process's first fit pays for compiling and for loading kernels, which no placement is to blame for.
    for (const placement of warmUps) await bench.fit(placement, false)
    if (isDeriving && hasDevice) probeLink(context)
    const isLone = trials.length === 1
    for (const { item, isAnchor } of turns) {
      item.fits.push(await bench.fit(item.placement, isAnchor || isLone))
      if (!isAnchor && item.fits.length === spec.repeats) bench.reportTrial(item.fits, isLone)
    }
    if (isDeriving) bench.reportSides(anchors.map(({ fits }) => fits))
  },
})
