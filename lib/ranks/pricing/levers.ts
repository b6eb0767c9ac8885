import { MS } from '@/lib/explain/rows'
import { parseScale } from '@/lib/price/scale'
import type { RankLevers } from '../report'
import type { JobPricer } from './job-pricer'
import { variantOf } from './variant'

const LEVERS = [
  { title: 'No straggler at all', scale: 'straggler:*=0' },
  { title: 'Interconnect twice as fast', scale: 'link:*=0.5' },
  { title: 'Communication fully overlapped', scale: 'exposed:*=0' },
]

/** The three questions that every job is asked. */
export async function priceLevers(pricer: JobPricer): Promise<RankLevers> {
  const { analysis, rounds, round } = pricer
  const asked = analysis.job.callCount > 0 ? LEVERS : []
  const savings = await pricer.price(asked.map(({ scale }) => variantOf(analysis, [parseScale(scale)])))
  const levers = savings.map(({ saved, low, high }, at) => ({
    ...asked[at],
    savedMs: saved / rounds / MS,
    lowMs: low / rounds / MS,
    highMs: high / rounds / MS,
  }))
  return { roundMs: round / MS, levers }
}
