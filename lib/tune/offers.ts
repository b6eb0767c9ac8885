// Prices the fixes that can be applied, on a recording of the program as it now is.
import { largest } from '@/lib/core/collections'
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

/** Each epoch starts its workers anew, which the timed rounds leave out. */
const WORKER_START_MS = 50
/** The workers must keep up with the round that the other fixes will leave. */
const HEADROOM = { times: 2, mostWorkers: 16 }

function withWorkers(offer: Offer, advised: number, { recording, inventory }: Program): Offer {
  const most = Math.min(HEADROOM.mostWorkers, Math.floor(recording?.cores ?? 1) - 1)
  const workers = inventory.hasDevice ? Math.max(advised, Math.min(most, advised * HEADROOM.times)) : advised
  const loader = largest(recording?.loaders ?? [], ({ waitMs }) => waitMs ?? 0)
  const pinning = loader?.pinMemory
    ? '. The file of fixes also pins batches in several threads, where PyTorch has one.'
    : ''
  const sized = { ...offer, settings: { workers }, change: `\`DataLoader(…, num_workers=${workers})\`${pinning}` }
  if (!loader?.batchesPerEpoch) return sized
  const costMs = ((workers - loader.workers) * WORKER_START_MS * (loader.batchesPerRound ?? 1)) / loader.batchesPerEpoch
  if (costMs < offer.savedMs / 2) return sized
  const evidence = `${offer.evidence} An epoch is too short to repay starting them.`
  return { ...sized, lowMs: -costMs, savedMs: 0, highMs: 0, evidence }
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
