// What a tune's events come to, at any moment of it.
import type { Bench } from '@/lib/bench/report'
import { sumOf } from '@/lib/core/collections'
import { isActive, type Status } from '@/lib/core/status'
import type { Ids } from './ids'
import { benchOf, judgeLever, meanMs, whyNotTried } from './judge'
import { agreementOf } from './loss-check'
import type { Speedup, Tried, Tune } from './report'
import { exactOf, partIdsOf, type Offer, type Trial, type TuneEvent, type TuneEventOf } from './spec'

export type Numbered = TuneEvent & { seq: number }

export const eventsOf = <Type extends TuneEvent['type']>(
  events: Numbered[],
  type: Type,
): (TuneEventOf<Type> & { seq: number })[] =>
  events.filter((event): event is TuneEventOf<Type> & { seq: number } => event.type === type)

type Judged = Tried & { trial?: Trial; bench?: Bench }

function judged({ lever, offer, roundMs }: TuneEventOf<'lever'>, events: Numbered[], ids: Ids, status: Status): Judged {
  const own = <Type extends 'trying' | 'tried' | 'dropped'>(
    type: Type,
  ): (TuneEventOf<Type> & { seq: number }) | undefined =>
    eventsOf(events, type).find((event: { lever: number }) => event.lever === lever)
  const [tried, dropped, killed] = [own('tried'), own('dropped'), whyNotTried(offer, roundMs)]
  const base = { ...offer, leverId: ids.lever(lever), roundMs, benchId: null, measured: null, remarks: [] }
  if (killed) return { ...base, state: 'killed', why: killed }
  if (!tried) {
    if (!own('trying')) return { ...base, state: 'untried', why: 'The budget left no time for it.' }
    return isActive(status)
      ? { ...base, state: 'trying', why: 'It is being tried.' }
      : { ...base, state: 'untried', why: 'The tune stopped while it was being tried.' }
  }
  const { trial, seq } = tried
  const { outcome, why, measured, bench } = judgeLever(trial, roundMs)
  const facts = { ...base, benchId: ids.bench(seq), measured, remarks: trial.remarks, trial, bench }
  if (dropped) return { ...facts, state: 'refuted', why: dropped.reason }
  if (outcome === 'landed')
    return {
      ...facts,
      state: 'kept',
      why: `${agreementOf(trial.before.losses, trial.after.losses, trial.checkedRounds).detail}.`,
    }
  return { ...facts, state: outcome === 'refuted' ? outcome : trial.check ? 'inconclusive' : 'untried', why }
}

/** Of one bench, or of several of which each starts where the last ended. */
function speedupOf(benches: Bench[], unchangedMs: number | null): Speedup {
  const product = (factor: (bench: Bench) => number | null): number =>
    benches.reduce((all, bench) => all / (factor(bench) ?? 1), 1)
  const beforeMs = benches.length > 0 ? meanMs(benches[0], 'before') : unchangedMs
  const speedup = product(({ ratio }) => ratio)
  return {
    beforeMs,
    afterMs: beforeMs && beforeMs / speedup,
    speedup,
    low: product(({ high }) => high),
    high: product(({ low }) => low),
  }
}

/** The last bench finds the compiler's cache warm, so that lever's own trial counts too. */
function setupOf(kept: Judged[], whole: Trial | undefined, { beforeMs, afterMs }: Speedup): Tune['setup'] {
  if (kept.length === 0 || !beforeMs || !afterMs || afterMs >= beforeMs) return null
  const addedS = (trial?: Trial): number => (trial?.after.setupS ?? 0) - (trial?.before.setupS ?? 0)
  const ofAll = whole ? addedS(whole) : sumOf(kept, ({ trial }) => addedS(trial))
  const seconds = Math.max(0, ofAll, addedS(kept.find(({ id }) => id === 'torch-compile')?.trial))
  return { seconds, rounds: Math.ceil((seconds * 1000) / (beforeMs - afterMs)) }
}

export type Findings = Pick<
  Tune,
  keyof Speedup | 'kept' | 'rejected' | 'levers' | 'benchId' | 'exact' | 'check' | 'peakBytes' | 'setup' | 'remarks'
> & {
  /** The numbers of the recordings of the program as it was, and as it is with what is kept. */
  captures: { before?: number; after?: number }
}

export function findingsOf(events: Numbered[], ids: Ids, status: Status): Findings {
  const levers = eventsOf(events, 'lever').map((event) => judged(event, events, ids, status))
  const kept = levers.filter(({ state }) => state === 'kept')
  const exact = exactOf(kept)
  const isSet = (fixes: string[], some: Offer[]): boolean => fixes.join() === partIdsOf(some).join()
  const confirmed = (some: Offer[]): { seq: number; trial: Trial; bench: Bench } | undefined => {
    const event = eventsOf(events, 'confirmed').findLast(({ trial }) => isSet(trial.after.fixes, some))
    const bench = event && benchOf(event.trial)
    return event && bench?.ratio && event.trial.check?.passed ? { ...event, bench } : undefined
  }

  const recorded = eventsOf(events, 'recorded')
  const unchangedMs = recorded.at(0)?.roundMs ?? null
  const [whole, ofExact] = [confirmed(kept), confirmed(exact)]
  const speedup = speedupOf(whole ? [whole.bench] : kept.flatMap(({ bench }) => bench ?? []), unchangedMs)
  const last = whole?.trial ?? kept.at(-1)?.trial
  const [before, after] = [(whole?.trial ?? kept.at(0)?.trial)?.before, last?.after]
  const latest = new Map(levers.map((lever) => [lever.id, lever]))
  return {
    ...speedup,
    kept: partIdsOf(kept),
    rejected: [...latest.values()].flatMap(({ id, state, why }) =>
      partIdsOf(kept).includes(id) || state === 'trying' ? [] : { id, reason: why },
    ),
    levers: levers.map(({ trial, bench, ...lever }) => lever),
    benchId: whole ? ids.bench(whole.seq) : null,
    exact: kept.every(({ changesNumerics }) => !changesNumerics)
      ? speedup
      : ofExact
        ? speedupOf([ofExact.bench], null)
        : exact.length === 0
          ? speedupOf([], speedup.beforeMs)
          : null,
    check:
      last?.check && before && after
        ? {
            rounds: last.checkedRounds,
            ...agreementOf(before.losses, after.losses, last.checkedRounds),
            losses: { before: before.losses, after: after.losses },
            lossesARound: Math.max(
              1,
              Math.floor(Math.min(before.losses.length, after.losses.length) / last.checkedRounds),
            ),
          }
        : null,
    peakBytes: before?.peakBytes && after?.peakBytes ? { before: before.peakBytes, after: after.peakBytes } : null,
    setup: setupOf(kept, whole?.trial, speedup),
    remarks: eventsOf(events, 'remark').map(({ text }) => text),
    captures: {
      before: recorded.at(0)?.capture,
      after: kept.length > 0 ? recorded.findLast(({ fixes }) => isSet(fixes, kept))?.capture : undefined,
    },
  }
}
