import { median, quantile } from 'simple-statistics'
import * as z from 'zod'
import { sumOf } from '@/lib/core/collections'
import { InputError } from '@/lib/core/errors'
import type { Constant, ConstantSource, Direction, ModelLink } from './model'
import type { ProbeReadings } from './probe'

/** What measured something, and where. */
export type Origin = Pick<ConstantSource, 'run' | 'probe' | 'pod'>

export interface Probe extends Origin {
  readings: ProbeReadings
}

/** What a user may say of a derivation. */
export const deriveOptionsSchema = z.strictObject({
  probe: z.string().optional().describe("the probe that gives the links; by default the latest of the first run's pod"),
  mixPods: z.boolean().default(false).describe('take constants from other pods too, marked as assumed'),
})

/** The same, with the probe looked up. */
export type DeriveOptions = Omit<z.input<typeof deriveOptionsSchema>, 'probe'> & { probe?: Probe }

export type Cite = (origin: Origin, basis?: ConstantSource['basis'], note?: string) => ConstantSource

/** Cites origins for a model of the machine `home`, and refuses those of another unless they may be assumed. */
export function citeFor(home: string | undefined, mixPods: boolean = false): Cite {
  return ({ run, probe, pod }, basis = 'measured', note) => {
    if (pod === home) return { basis, run, probe, pod, note }
    if (mixPods) return { basis: 'assumed', run, probe, pod, note: 'From another pod.' }
    throw new InputError(
      `${run ? `Run ${run}` : `Probe ${probe}`} is from pod ${pod ?? 'unknown'}, but the first run is from ${home ?? 'an unknown one'}, ` +
        'and times of different pods do not add up. Measure on one pod, or give --mix-pods to take its constants as assumed.',
    )
  }
}

export function rounded(value: number): number {
  return Number(value.toPrecision(5))
}

/** Centred on the median, which totals then use, and as wide as the middle 80% of the readings. */
export function constantOf(readings: number[]): Constant {
  const centre = Math.max(0, median(readings))
  const reach = Math.min(centre * 0.9, (quantile(readings, 0.9) - quantile(readings, 0.1)) / 2)
  return reach > 0 ? [rounded(centre - reach), rounded(centre + reach)] : rounded(centre)
}

export function linkFromProbe(probe: Probe, direction: Direction, cite: Cite): ModelLink {
  const { pageableGbPerS, pinnedGbPerS, latencyS, freshGbPerS = [] } = probe.readings[direction]
  const source = cite(probe)
  const link = {
    gbPerS: constantOf(pageableGbPerS),
    pinnedGbPerS: constantOf(pinnedGbPerS),
    latencyS: constantOf(latencyS),
    sources: { gbPerS: source, pinnedGbPerS: source, latencyS: source },
  }
  const touchRates = freshGbPerS
    .map((fresh) => 1 / (1 / fresh - 1 / median(pageableGbPerS)))
    .filter((rate) => rate > 0 && rate < 1e6)
  if (touchRates.length * 2 <= freshGbPerS.length) return link
  const touch = cite(probe, 'derived', 'What a copy into new pages takes beyond one into used pages.')
  return { ...link, touchGbPerS: constantOf(touchRates), sources: { ...link.sources, touchGbPerS: touch } }
}

export interface CopyTotals {
  count: number
  bytes: number
  seconds: number
  pinned: boolean
  source: ConstantSource
}

/** Copies of at least this size show a bandwidth, and those below the smaller one a latency. */
export const LARGE_COPY_BYTES = 1e6
export const SMALL_COPY_BYTES = 64e3

const UNMEASURED: ConstantSource = {
  basis: 'assumed',
  note: 'Usual for PCIe; nothing here measured it. Probe the pod.',
}

/** A link as the copies of a run show it. What they do not show is assumed, and says so. */
export function linkFromCopies(copies: CopyTotals[]): ModelLink {
  const link: ModelLink = { gbPerS: [5, 20], pinnedGbPerS: [12, 50], latencyS: [5e-6, 2e-5] }
  const sources = { gbPerS: UNMEASURED, pinnedGbPerS: UNMEASURED, latencyS: UNMEASURED }
  const timed = copies.filter(({ seconds }) => seconds > 0)
  const total = (some: CopyTotals[], field: 'count' | 'bytes' | 'seconds'): number => sumOf(some, (each) => each[field])
  for (const field of ['gbPerS', 'pinnedGbPerS'] as const) {
    const large = timed.filter(
      ({ bytes, count, pinned }) => bytes / count >= LARGE_COPY_BYTES && pinned === (field !== 'gbPerS'),
    )
    if (large.length === 0) continue
    link[field] = rounded(total(large, 'bytes') / total(large, 'seconds') / 1e9)
    sources[field] = large[0].source
  }
  const small = timed.filter(({ bytes, count }) => bytes / count < SMALL_COPY_BYTES)
  if (small.length > 0) {
    link.latencyS = rounded(total(small, 'seconds') / total(small, 'count'))
    sources.latencyS = small[0].source
  }
  return { ...link, sources }
}
