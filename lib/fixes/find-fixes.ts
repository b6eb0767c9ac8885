import { spanEvidence } from '@/lib/explain/device-time'
import type { Change } from '@/lib/explain/replay/changes'
import { Pricer } from '@/lib/explain/replay/pricer'
import { NAMES } from '@/lib/operators/catalogue/operators'
import type { Where } from '@/lib/operators/report'
import type { Profile } from '@/lib/profile/profile'
import { isDeviceKind, NONE } from '@/lib/profile/span-table'
import { Edit, type Guess } from './edit'
import { MIN_FIX_SHARE, withAssumptions, type Fix, type FixReport } from './fix'
import { CLEARING_IDS, HELD_BACK_SHARE, leastOfPair, paired } from './pairs'
import { Program } from './program'
import type { Proposal, Rule } from './rule'
import { RULES } from './rules'

/** Of a larger run only the first rounds are priced. */
export const MAX_SPANS = 100_000

const POOR: Guess = (poor) => poor
const LIKELY: Guess = (_, likely) => likely
const GOOD: Guess = (_, __, good) => good

function placeOf({ table, trace, contexts }: Program, { where, example }: Proposal): Where | null {
  const host = isDeviceKind(table.kind[example]) ? trace.queues.partner[example] : example
  const place = where ?? (host === NONE ? undefined : contexts.whereOf(host))
  return place ? { file: place.file, line: place.line } : null
}

function changesOf(program: Program, proposal: Proposal, guess: Guess): Change[] {
  const edit = new Edit(program.trace)
  proposal.apply(edit, guess)
  return edit.toChanges()
}

/** The proposals as they must have turned out, if a round with all of them was measured at this length. */
export function asMeasured(program: Program, pricer: Pricer, proposals: Proposal[], roundMs: number): Proposal[] {
  const missOf = (guess: Guess): number =>
    Math.abs(pricer.roundMs - pricer.savedMs(proposals.flatMap((one) => changesOf(program, one, guess))) - roundMs)
  const nearest = missOf(GOOD) < missOf(LIKELY) ? GOOD : LIKELY
  return proposals.map((one) => ({ ...one, apply: (edit) => one.apply(edit, nearest) }))
}

interface Terms {
  /** The price is what it saves on top of these. */
  given?: Proposal[]
  /** It has none unless it saves more than this share of a round. */
  leastShare?: number
}

export function priceRule<Id extends string>(
  program: Program,
  pricer: Pricer,
  { id, changesNumerics, propose }: Rule<Id>,
  { given = [], leastShare = MIN_FIX_SHARE }: Terms = {},
): (Omit<Fix, 'id'> & { id: Id }) | undefined {
  const proposal = propose(program)
  if (!proposal) return undefined
  const base = given.flatMap((one) => changesOf(program, one, LIKELY))
  const baseMs = pricer.savedMs(base)
  const savedWith = (guess: Guess): number => pricer.savedMs([...base, ...changesOf(program, proposal, guess)]) - baseMs
  const likely = [...base, ...changesOf(program, proposal, LIKELY)]
  const savedMs = pricer.savedMs(likely) - baseMs
  if (!(savedMs > pricer.roundMs * leastShare)) return undefined
  const quote = pricer.quote(likely)
  const ownShare = baseMs > 0 ? Math.min(1, Math.abs(savedMs / quote.savedMs)) : 1
  const [lowMs, highMs] = [quote.lowMs, quote.highMs].map((ms) => savedMs + (ms - quote.savedMs) * ownShare)
  const { title, change, evidence, parameters = {}, example } = proposal
  return {
    id,
    title,
    where: placeOf(program, proposal),
    ...withAssumptions({ savedMs, lowMs, highMs }, [POOR, GOOD].map(savedWith), pricer.roundMs - baseMs),
    changesNumerics,
    change,
    evidence,
    spans: spanEvidence(program.trace, example),
    parameters,
  }
}

/** The fixes that gain only together with another, each as that pair. */
function findPairs(program: Program, pricer: Pricer, alone: Fix[]): Fix[] {
  const { roundMs } = pricer
  const aloneMs = ({ id }: Rule): number => alone.find((fix) => fix.id === id)?.savedMs ?? 0
  const heldBack = RULES.filter((rule) => aloneMs(rule) < HELD_BACK_SHARE * roundMs)
  const pairs = new Map<string, Fix>()
  for (const clearing of heldBack.filter(({ id }) => CLEARING_IDS.includes(id))) {
    const proposal = clearing.propose(program)
    if (!proposal) continue
    let first: Fix | undefined
    for (const rule of heldBack.filter(({ id }) => id !== clearing.id && !pairs.has(id))) {
      const leastShare = leastOfPair(aloneMs(rule), roundMs) / roundMs
      const second = priceRule(program, pricer, rule, { given: [proposal], leastShare })
      if (second && (first ??= priceRule(program, pricer, clearing, { leastShare: -Infinity })))
        pairs.set(rule.id, { ...paired(first, second, aloneMs(rule)), needs: first.id })
    }
  }
  return [...pairs.values()]
}

/** What to change in a PyTorch program, best first. */
export function findFixes(profile: Profile, skipRounds = 0): FixReport {
  if (profile.type !== 'spans' || !profile.spans.names.some((name) => NAMES.pytorch.test(name)))
    return { fixes: [], fixBasis: null }
  const pricer = new Pricer(profile, { skipRounds, maxSpans: MAX_SPANS })
  const program = new Program(pricer.program)
  const alone = RULES.flatMap((rule) => priceRule(program, pricer, rule) ?? [])
  const pairs = findPairs(program, pricer, alone)
  const fixes = [...pairs, ...alone.filter(({ id }) => !pairs.some((pair) => pair.id === id))]
  const rounds = program.loop ? program.loop.starts.length - skipRounds : 1
  return { fixes: fixes.sort((a, b) => b.savedMs - a.savedMs), fixBasis: { roundMs: pricer.roundMs, rounds } }
}
