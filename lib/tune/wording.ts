import { sumOf } from '@/lib/core/collections'
import { formatBytes, formatCount, formatMs, formatNumber, formatSeconds, joinRange, plural } from '@/lib/core/format'
import { isActive } from '@/lib/core/status'
import { formatRange, formatSaving } from '@/lib/decisions/amounts'
import type { Range } from '@/lib/decisions/records'
import { change, total, type Step } from '@/lib/decisions/waterfall'
import { formatWhere } from '@/lib/operators/report'
import { keptOf, type Crossings, type Speedup, type Tried, type Tune } from './report'

export const formatTimes = (speedup: number): string => `${speedup.toFixed(2)}×`
export const formatSpread = ({ low, high }: Speedup): string => joinRange(formatTimes(low), formatTimes(high))
export const formatAmount = (range: Range | null): string =>
  range ? `${formatSaving(range.savedMs)} (${formatRange(range)})` : ''
export const placeOf = ({ where }: Tried): string => (where ? formatWhere(where) : '')

export const STATE_WORDS: Record<Tried['state'], string> = {
  kept: 'kept',
  refuted: 'rejected',
  inconclusive: 'not proven',
  killed: 'too small to try',
  untried: 'not tried',
  trying: 'being tried',
}

type Told = Omit<Tune, 'sentence'>

function whatIsLeft({ levers }: Told): string {
  const untried = levers.filter(({ state }) => state === 'untried').sort((a, b) => b.savedMs - a.savedMs)
  const failed = levers.filter(({ state }) => state === 'refuted' || state === 'inconclusive')
  const tried = new Set(failed.map(({ id }) => id)).size
  if (untried.length > 0)
    return `Time ran out with ${plural(untried.length, 'fix', 'fixes')} untried; a larger budget would try \`${untried[0].id}\`, which should save ${formatMs(untried[0].savedMs)} a step.`
  if (levers.some(({ state, measured }) => state === 'inconclusive' && !measured))
    return 'Time ran out in the middle of a fix; a larger budget would finish it.'
  return tried > 0
    ? `${plural(tried, 'fix', 'fixes')} ${tried > 1 ? 'were' : 'was'} tried with no proven gain, and no other should save 2% of a step.`
    : 'No fix that Lapbook can apply should save as much as 2% of a step.'
}

export function sentenceOf(tune: Told): string {
  const { beforeMs, afterMs, kept, status, benchId } = tune
  if (beforeMs === null) return isActive(status) ? 'Recording the program as it is.' : 'The program was not recorded.'
  if (kept.length === 0) {
    if (isActive(status)) return `A step takes ${formatMs(beforeMs)}, and no fix is proven yet.`
    return `A step takes ${formatMs(beforeMs)}, and nothing is kept. ${status === 'done' ? whatIsLeft(tune) : 'It stopped before any fix was proven.'}`
  }
  const figure = `A step went from ${formatMs(beforeMs)} to ${formatMs(afterMs)}: ${formatTimes(tune.speedup)} as fast (${formatSpread(tune)})`
  const standing = benchId
    ? ''
    : isActive(status)
      ? ' That is so far; the fixes are yet to be timed together.'
      : ' It stopped before the fixes were timed together, so the figure multiplies those of the single fixes, and may flatter.'
  const isShort = status === 'done' && tune.levers.some(({ state }) => state === 'untried')
  return `${figure}, with ${tune.check?.isSame ? 'the same loss' : 'a loss that differs no more than with another seed'}.${standing}${isShort ? ` ${whatIsLeft(tune)}` : ''}`
}

function describeCrossings({ uploads, uploadBytes, downloads, downloadBytes }: Crossings): string {
  const one = (count: number, bytes: number, way: string): string =>
    count > 0 ? `${formatNumber(count, 2)} ${way} (${formatBytes(bytes)})` : `none ${way}`
  return `${one(uploads, uploadBytes, 'to the GPU')}, ${one(downloads, downloadBytes, 'back')}`
}

/** What a reader should know beside the speed. */
export function factsOf(tune: Tune): Record<string, string | undefined> {
  const { exact, check, peakBytes, setup, crossings } = tune
  const lowersPrecision = keptOf(tune).some(({ changesNumerics }) => changesNumerics)
  const ofExact =
    exact?.speedup === 1
      ? 'No gain'
      : exact && `${formatMs(exact.afterMs)} a step, ${formatTimes(exact.speedup)} (${formatSpread(exact)})`
  return {
    'In full precision': lowersPrecision ? (ofExact ?? 'Not measured') : undefined,
    Loss: check?.detail,
    'Peak memory': peakBytes ? `${formatBytes(peakBytes.before)} to ${formatBytes(peakBytes.after)}` : undefined,
    'Start-up':
      setup && setup.seconds >= 0.1
        ? `${formatSeconds(setup.seconds)} more, repaid after ${formatCount(setup.rounds)} steps`
        : undefined,
    'Copies a step':
      crossings.before && crossings.after
        ? `Before, ${describeCrossings(crossings.before)}; now ${describeCrossings(crossings.after)}`
        : undefined,
  }
}

/** Between the two figures of the sentence. Each fix was timed apart, so their savings need not add up to the whole. */
export function stepsOf(tune: Tune): Step[] {
  const { beforeMs, afterMs, levers } = tune
  if (beforeMs === null || afterMs === null) return []
  const steps = [total('Before', beforeMs)]
  const take = (kind: Step['kind'], label: string, ms: number, leverId?: string): void => {
    const { toMs } = steps[steps.length - 1]
    steps.push(change(kind, label, toMs, toMs - ms, leverId))
  }
  for (const { title, measured, leverId } of keptOf(tune)) take('landed', title, measured?.savedMs ?? 0, leverId)
  if (steps.length > 1) {
    const restMs = steps[steps.length - 1].toMs - afterMs
    if (Math.abs(restMs) > beforeMs / 100) take('gap', 'Overlap and noise', restMs)
    steps.push(total('After', afterMs))
  }
  const open = levers.filter(({ state, savedMs }) => (state === 'untried' || state === 'trying') && savedMs > 0)
  // A fix is priced again after each win, and only its latest price stands.
  for (const fix of open.filter((one) => one === levers.findLast(({ id }) => id === one.id)))
    take('priced', fix.title, fix.savedMs, fix.leverId)
  return steps
}

export const describeEdit = (fix: Tried): string =>
  `${[placeOf(fix), fix.title].filter(Boolean).join('  ')}${fix.changesNumerics ? ' (changes the numerics)' : ''}`

/** Of a step with several losses, their sum. */
export function lossCurves({
  losses,
  lossesARound,
  rounds,
}: NonNullable<Tune['check']>): { name: string; points: { x: number; y: number }[] }[] {
  return Object.entries({ 'as it was': losses.before, tuned: losses.after }).map(([name, curve]) => ({
    name,
    points: Array.from({ length: rounds }, (_, step) => ({
      x: step + 1,
      y: sumOf(curve.slice(step * lossesARound, (step + 1) * lossesARound), (loss) => loss ?? NaN),
    })).filter(({ y }) => Number.isFinite(y)),
  }))
}
