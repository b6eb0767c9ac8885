// Which fix to try next.
import { CLEARING_IDS, HELD_BACK_SHARE, leastOfPair, paired } from '@/lib/fixes/pairs'
import { isCompile } from './budget'
import { whyNotTried } from './judge'
import type { Offer } from './spec'

/** What a trial left of a fix that was not kept. */
export interface Setback {
  /** It trained well, and only its speed fell short. */
  wasSlow: boolean
  /** Its bench was inconclusive, with a mean past the bar. */
  wasPromising: boolean
  /** The round at that time. */
  roundMs: number
}

/** A fix that gained nothing may gain once the bottleneck has moved this far. */
const RETRY_BELOW = 0.75
/** A fix that keeps the numbers is checked more strictly while all before it did, so it goes first if it is near. */
const FAITHFUL_FAVOUR = 2

export function mayTry(offer: Offer, roundMs: number, setback: Setback | undefined): boolean {
  return !setback || (setback.wasSlow && roundMs < setback.roundMs * RETRY_BELOW && !whyNotTried(offer, roundMs))
}

/** The fixes that are held back alone, by their price or by their bench, and are priced to gain together. */
export function pairsOf(after: (more: string[]) => Offer[], roundMs: number, setbacks: Map<string, Setback>): Offer[] {
  const heldBack = after([]).flatMap((offer) => {
    const setback = setbacks.get(offer.id)
    const isHeldBack = setback ? setback.wasSlow : offer.savedMs < HELD_BACK_SHARE * roundMs
    return isHeldBack ? { offer, aloneMs: setback ? 0 : offer.savedMs } : []
  })
  return heldBack
    .filter(({ offer }) => CLEARING_IDS.includes(offer.id))
    .flatMap(({ offer: first }) =>
      after([first.id]).flatMap((second) => {
        const own = heldBack.find(({ offer }) => offer.id === second.id)
        if (!own) return []
        // Where a bench has belied a price, a bottleneck is in the way that the replay did not see.
        const toBeatMs = whyNotTried(first, roundMs) ? own.offer.savedMs : own.aloneMs
        if (second.savedMs <= leastOfPair(toBeatMs, roundMs)) return []
        return { ...paired(first, second, own.aloneMs), needs: first.id, neededSettings: first.settings }
      }),
    )
}

/** Compiling takes as long as several other trials, and many a fix after it would have it done again. */
const COMPILE_WEIGHT = 0.5

export function bestFirst(offers: Offer[], kept: Offer[]): Offer[] {
  const favour = kept.some(({ changesNumerics }) => changesNumerics) ? 1 : FAITHFUL_FAVOUR
  const weightOf = (offer: Offer): number =>
    offer.savedMs * (isCompile(offer) ? COMPILE_WEIGHT : offer.changesNumerics ? 1 : favour)
  return offers.toSorted((a, b) => weightOf(b) - weightOf(a))
}

/**
 * Whether a fix can be priced and started before these have landed. A user's own has no replay; a compilation would
 * keep the others waiting; and two changes of precision both price the same products.
 */
export function mayFollow(chain: Offer[], offer: Offer): boolean {
  const isRecast = offer.id === 'mixed-precision' && chain.some(({ id }) => id === 'tf32')
  const hasOwn = [...chain, offer].some(({ settings }) => 'source' in settings)
  return chain.length === 0 || !(hasOwn || isCompile(offer) || isRecast)
}
