// The kept fixes against the original, in new processes, so that the best of many trials does not flatter the figure.
import { sumOf } from '@/lib/core/collections'
import { formatMs } from '@/lib/core/format'
import type { Budget } from '../budget'
import { benchOf, designOf, isAsFast, meanMs } from '../judge'
import { exactOf, type Confirmation, type Offer, type Trial, type TuneEvent } from '../spec'
import { Subject } from './processes'
import { isFaithful, type Trials } from './trials'

/** Two processes of one program can differ by a few percent for good. Only a gain well past that is safe from it. */
const BEYOND_PROCESS_NOISE = 1.15
/** The bench of the whole set is never cut short by the budget: without it, nothing is kept. */
const OVERTIME_S = 600
/** A last bench in which the original is this much slower than it was recorded is taken again, if there is time. */
const DISTURBED = { times: 1.25, tries: 3 }

interface Reporter {
  emit: (event: TuneEvent) => void
  show: (doing: string) => void
  drop: (fix: Offer, reason: string) => void
}

export class LastBenches {
  constructor(
    private readonly trials: Trials,
    private readonly budget: Budget,
    /** A round with all the fixes, by their own trials. */
    private readonly roundMs: number,
    private readonly reporter: Reporter,
  ) {}

  /** The set that is borne out, if any is. */
  async confirm(fixes: Offer[]): Promise<Subject | undefined> {
    if (fixes.length === 0) return undefined
    const without = (dropped: Offer[], reason: string): Offer[] => {
      for (const fix of dropped) this.reporter.drop(fix, reason)
      return fixes.filter((fix) => !dropped.includes(fix))
    }
    const [exactFixes, coarse] = [exactOf(fixes), fixes.filter(({ changesNumerics }) => changesNumerics)]
    const [original, whole, exact] = [[], fixes, exactFixes].map((some) => new Subject({ fixes: some }))
    const hasBoth = exactFixes.length > 0 && coarse.length > 0

    const ofExact = hasBoth ? await this.bench('exact', original, exact, [whole]) : undefined
    if (ofExact?.check?.passed === false && isFaithful(exact) && exact.checked) {
      // Those that came after a change of precision have so far been held only to the spread between seeds.
      const unproven = fixes.slice(fixes.indexOf(coarse[0])).filter((fix) => exactOf([fix]).length > 0)
      const reason = `In full precision the exact fixes did not pass together. ${ofExact.check.detail}.`
      if (unproven.length > 0) return this.confirm(without(unproven, reason))
    }
    const trial = await this.bench('whole', original, whole, [])
    const { verdict, sentence } = benchOf(trial)
    if (trial.check?.passed === false)
      return this.confirm(without(fixes.slice(-1), `The whole set did not pass afresh. ${trial.check.detail}.`))
    if (verdict !== 'faster')
      return this.confirm(without(fixes, `A fresh bench of the whole set did not bear it out. ${sentence}`))
    // A pair is one lever, which is kept or dropped whole.
    if (!ofExact || coarse.some(({ needs }) => needs) || !isAsFast(benchOf(ofExact), benchOf(trial))) return whole
    for (const fix of coarse)
      this.reporter.drop(fix, 'In fresh benches, the fixes that leave the precision alone were as fast without it.')
    return exact
  }

  /** What is left once the recording and these benches are set aside. Each may need twice the fewest pairs. */
  private spareS(next: Subject[]): number {
    const { budget } = this
    const benchesS = sumOf(next, ({ arm, setup }) => 2 * budget.benchS + (arm ? 0 : budget.startOf(setup.fixes)))
    return budget.leftS - benchesS - budget.benchS
  }

  private async bench(of: Confirmation, before: Subject, after: Subject, next: Subject[], tries = 1): Promise<Trial> {
    const { budget, reporter } = this
    const isSmall = budget.originalMs / this.roundMs < BEYOND_PROCESS_NOISE
    const trial = await this.trials.compare({
      before,
      after,
      next,
      design: designOf(),
      deadline: Date.now() + Math.max(budget.leftS, OVERTIME_S) * 1000,
      isWorthRestarting: () => isSmall && budget.leftS > 2 * (after.startS + budget.benchS),
      isHurried: () => of === 'exact' && this.spareS(next) < 0,
      onProgress: (doing) =>
        reporter.show(`${of === 'whole' ? 'all' : 'the exact fixes'} against the original: ${doing}`),
    })
    // A busy machine slows a program that its host binds more than a tuned one, which pairs do not cancel.
    const beforeMs = meanMs(benchOf(trial), 'before')
    if (beforeMs > DISTURBED.times * budget.originalMs) {
      const hasTime = this.spareS(next) > sumOf(trial.samples, ({ wallS }) => wallS)
      if (tries < DISTURBED.tries && hasTime) return this.bench(of, before, after, next, tries + 1)
      const times = `${formatMs(beforeMs)} a step, and ${formatMs(budget.originalMs)} when it was recorded`
      reporter.emit({
        type: 'remark',
        text: `In a last bench the original took ${times}. If the machine was busy, the speed-up may be too high.`,
      })
    }
    reporter.emit({ type: 'confirmed', of, trial })
    return trial
  }
}
