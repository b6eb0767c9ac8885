// Prices the fixes that can be applied, on a recording of the program as it now is.
import { Pricer } from '@/lib/explain/replay/pricer'
import { asMeasured, MAX_SPANS, priceRule } from '@/lib/fixes/find-fixes'
import { Program } from '@/lib/fixes/program'
import type { Proposal, Rule } from '@/lib/fixes/rule'
import { RULES } from '@/lib/fixes/rules'
import type { Profile } from '@/lib/profile/profile'
import { cudnnBenchmark } from './rules/cudnn-benchmark'
import { deviceTransforms } from './rules/device-transforms'
import { graphOptimizer } from './rules/graph-optimizer'
import { overlapUpload } from './rules/overlap-upload'
import { residentData } from './rules/resident-data'
import { APPLIED_IDS, type Offer, type TuneSpec } from './spec'
import { withWorkers } from './workers'

const APPLIED: Rule<string>[] = [
  ...RULES,
  residentData,
  deviceTransforms,
  overlapUpload,
  graphOptimizer,
  cudnnBenchmark,
].filter(({ id }) => APPLIED_IDS.some((applied) => applied === id))

/** A graph hides its operators from the profiler. So these are off in a recording, and the replay puts them back. */
export const GRAPH_IDS = ['cuda-graph', 'graph-optimizer']

/** With the first of each kept, nothing is left for the others to do. */
const MOOT: Record<string, string[]> = {
  'resident-data': ['loader-workers', 'device-transforms', 'pinned-upload', 'overlap-upload'],
  'device-transforms': ['loader-workers', 'resident-data', 'pinned-upload', 'overlap-upload'],
  'pinned-upload': ['overlap-upload'],
  'mixed-precision': ['tf32'],
}

/** From outside, only a running total can be deferred, and the question that PyTorch's transformer asks of its mask. */
const canDefer = ({ recording }: Program): boolean =>
  (recording?.syncs ?? []).some(
    ({ call, phase, where }) => /\+=.*\.item\(\)/.test(where?.code ?? '') || (call === 'bool' && phase === 'forward'),
  )

/** Every fix that applies on top of these, also if it saves nothing. Those that the recording lacks are replayed. */
export type OffersAfter = (fixes: string[]) => Offer[]

/** `measuredMs` is the round with the `recorded` fixes, graphs and all. */
export function priceOffers(profile: Profile, recorded: string[], measuredMs?: number): OffersAfter {
  if (profile.type !== 'spans') return () => []
  const pricer = new Pricer(profile, { skipRounds: 0, maxSpans: MAX_SPANS })
  const program = new Program(pricer.program)
  const proposalsOf = (ids: string[]): Proposal[] =>
    APPLIED.filter(({ id }) => ids.includes(id)).flatMap((rule) => rule.propose(program) ?? [])
  const ofGraphs = proposalsOf(recorded.filter((id) => GRAPH_IDS.includes(id)))
  const graphs = measuredMs && ofGraphs.length > 0 ? asMeasured(program, pricer, ofGraphs, measuredMs) : ofGraphs
  return (fixes) => {
    const given = [...graphs, ...proposalsOf(fixes.filter((id) => !recorded.includes(id)))]
    const settled = [...fixes.flatMap((id) => [id, ...(MOOT[id] ?? [])]), ...(canDefer(program) ? [] : ['host-sync'])]
    return APPLIED.filter(({ id }) => !settled.includes(id)).flatMap((rule) => {
      const fix = priceRule(program, pricer, rule, { given, leastShare: -Infinity })
      if (!fix) return []
      const { spans, parameters, ...offer } = fix
      const priced = { ...offer, settings: {} }
      return offer.id === 'loader-workers' ? withWorkers(priced, parameters.workers, program) : priced
    })
  }
}

/** Nothing is known of it, so its price is all that it could be. */
export const ownOffer = ({ id, source }: TuneSpec['own'][number], roundMs: number): Offer => ({
  id,
  title: `Your own fix, ${id}`,
  where: null,
  lowMs: 0,
  savedMs: roundMs / 2,
  highMs: roundMs,
  changesNumerics: /^changes_numerics\s*=\s*True\b/m.test(source),
  change: `What \`${id}\` does.`,
  evidence: 'Lapbook cannot price it, so the range is from nothing to the whole round.',
  settings: { source },
})
