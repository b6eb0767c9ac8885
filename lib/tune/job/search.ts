// The method, automated: price, register, bench, keep or refute, record again; and last, a fresh bench of the whole.
import { availableParallelism } from 'node:os'
import { formatMs } from '@/lib/core/format'
import type { JobContext } from '@/lib/platform/jobs/job-kind'
import { machineId } from '@/lib/platform/pods/machine-id'
import type { Budget } from '../budget'
import { bestFirst, mayFollow, mayTry, pairsOf, type Setback } from '../choice'
import { benchOf, designOf, isAsFast, judgeLever, LEAST_SHARE, meanMs, whyNotTried } from '../judge'
import { GRAPH_IDS, ownOffer } from '../offers'
import { nameOf, partIdsOf, type Confirmation, type Offer, type Trial, type TuneEvent, type TuneSpec } from '../spec'
import { Crashed, Ended, OutOfTime } from './arm'
import { Subject, type Processes } from './processes'
import type { Priced, Recordings } from './recordings'
import { isFaithful, Trials } from './trials'

/** Two processes of one program can differ by a few percent for good. Only a gain well past that is safe from it. */
const BEYOND_PROCESS_NOISE = 1.15
/** The last bench is never cut short by the budget: without it, nothing is kept. */
const OVERTIME_S = 600
/** Enough for the two arms of the next trial, and on a large machine for the three of the last. */
const SPARES = availableParallelism() >= 8 ? 3 : 2
/** A recording without its graphs is slower than the program, so a price may exceed the round. */
const MOST_FORESEEN_GAIN = 4
const LONGEST_CHAIN = 4
/** A last bench in which the original is this much slower than it was recorded is taken again. */
const DISTURBED = { times: 1.25, tries: 3 }

export interface Lab {
  spec: TuneSpec
  context: JobContext
  processes: Processes
  recordings: Recordings
  budget: Budget
}

export class Search {
  private readonly trials: Trials
  private readonly setbacks = new Map<string, Setback>()
  private readonly leverOf = new Map<string, number>()
  private current: Subject
  private roundMs: number
  private levers = 0

  constructor(
    private readonly lab: Lab,
    private priced: Priced,
  ) {
    this.current = new Subject({ fixes: [] })
    this.trials = new Trials(lab.processes, this.current, machineId(lab.context.pod))
    lab.budget.originalMs = this.roundMs = priced.recording.roundMs
  }

  async run(): Promise<void> {
    await this.tryAll()
    // A noisy moment may have hidden a gain, so time that is left goes to a second bench of those that looked good.
    for (const [name, { wasPromising }] of this.setbacks) if (wasPromising) this.setbacks.delete(name)
    await this.tryAll()
    // What is left is registered too: killed by its price, or open for want of time.
    for (const offer of this.candidates(this.current.setup.fixes, this.roundMs)) this.register(offer)
    await this.confirm()
  }

  private async tryAll(): Promise<void> {
    for (let chain; (chain = this.plan()).length > 0;) await this.follow(chain)
  }

  private emit(event: TuneEvent): void {
    this.lab.context.emit(event)
  }

  private show(doing: string): void {
    const { totalS, leftS, originalMs } = this.lab.budget
    const pace = `${formatMs(originalMs)}${this.current.ids.length > 0 ? ` → ${formatMs(this.roundMs)}` : ''}`
    this.lab.context.progress(Math.round(totalS - Math.max(0, leftS)), Math.round(totalS), `${pace}; ${doing}`)
  }

  private candidates(fixes: Offer[], roundMs: number): Offer[] {
    const { own, only, exact } = this.lab.spec
    const ids = partIdsOf(fixes)
    const after = (more: string[]): Offer[] =>
      this.priced
        .offersAfter([...ids, ...more])
        .filter(({ id }) => (!only || only.includes(id)) && ![...ids, ...more].includes(id))
    const ofUser = own.filter(({ id }) => !ids.includes(id)).map((one) => ownOffer(one, roundMs))
    return bestFirst([...ofUser, ...after([]), ...pairsOf(after, roundMs, this.setbacks)], fixes).filter(
      (offer) => !(exact && offer.changesNumerics) && mayTry(offer, roundMs, this.setbacks.get(nameOf(offer))),
    )
  }

  /** The best fix. When time is short, also those that the replay says will be best after it, to start beside it. */
  private plan(): Offer[] {
    const { budget, processes } = this.lab
    const kept = this.current.setup.fixes
    budget.room = processes.room
    const longest = budget.isTight(kept) ? Math.max(1, Math.min(LONGEST_CHAIN, processes.room - 1)) : 1
    const chain: Offer[] = []
    for (let { roundMs } = this; chain.length < longest;) {
      const isWorthIt = (offer: Offer): boolean =>
        !whyNotTried(offer, roundMs) && budget.allows([...kept, ...chain, offer], chain.length)
      const best = this.candidates([...kept, ...chain], roundMs).find(isWorthIt)
      if (!best || !mayFollow(chain, best)) break
      chain.push(best)
      roundMs = Math.max(roundMs - best.savedMs, roundMs / MOST_FORESEEN_GAIN)
    }
    return chain
  }

  private register(offer: Offer): number {
    this.emit({ type: 'lever', lever: this.levers, offer, capture: this.priced.capture, roundMs: this.roundMs })
    return this.levers++
  }

  /** Each link holds all before it, so the first that does not land ends the chain. */
  private async follow(chain: Offer[]): Promise<void> {
    const { budget, processes } = this.lab
    const start = this.current
    const links = chain.map((_, at) => new Subject({ fixes: [...start.setup.fixes, ...chain.slice(0, at + 1)] }))
    for (const [at, offer] of chain.entries())
      if (whyNotTried(offer, this.roundMs) || !(await this.attempt(offer, links[at], links.slice(at + 1)))) break
    await processes.stop([start, ...links].filter((subject) => subject !== this.current))
    const spareS = budget.spareS(this.current.setup.fixes)
    if (this.current === start || spareS < budget.benchS) return
    this.priced = (await this.record(this.current, true, Date.now() + spareS * 1000)) ?? this.priced
  }

  private async attempt(offer: Offer, after: Subject, next: Subject[]): Promise<boolean> {
    const { roundMs, current: before } = this
    const lever = this.register(offer)
    this.emit({ type: 'trying', lever })
    const trial = await this.trials.compare({
      before,
      after,
      next,
      design: designOf(roundMs),
      deadline: Date.now() + this.lab.budget.spareS(after.setup.fixes) * 1000,
      spares: SPARES,
      onProgress: (doing) => this.show(`${nameOf(offer)}: ${doing}`),
    })
    this.emit({ type: 'tried', lever, trial })
    const { outcome, bench, measured } = judgeLever(trial, roundMs)
    if (outcome !== 'landed') {
      const wasPromising = outcome === 'inconclusive' && (measured?.savedMs ?? 0) > LEAST_SHARE * roundMs
      this.setbacks.set(nameOf(offer), { wasSlow: trial.check?.passed === true, wasPromising, roundMs })
      return false
    }
    this.leverOf.set(offer.id, lever)
    ;[this.current, this.roundMs] = [after, meanMs(bench, 'after')]
    return true
  }

  /** Without a new recording, the replay of the last still gives prices. */
  private async record(subject: Subject, isPriced: boolean, deadline: number): Promise<Priced | undefined> {
    this.show('recording again')
    try {
      const run = await this.lab.processes.record(subject, isPriced, deadline)
      return await this.lab.recordings.read(run, subject.ids, isPriced, this.roundMs)
    } catch (error) {
      if (error instanceof OutOfTime) return undefined
      if (!(error instanceof Crashed || error instanceof Ended)) throw error
      this.emit({ type: 'remark', text: `It could not be recorded with ${subject.ids.at(-1)}. ${error.message}.` })
      return undefined
    }
  }

  private async bench(of: Confirmation, before: Subject, after: Subject, next: Subject[], tries = 1): Promise<Trial> {
    const { budget } = this.lab
    const isSmall = budget.originalMs / this.roundMs < BEYOND_PROCESS_NOISE
    const trial = await this.trials.compare({
      before,
      after,
      next,
      design: designOf(),
      deadline: Date.now() + Math.max(budget.leftS, OVERTIME_S) * 1000,
      isWorthRestarting: () => isSmall && budget.leftS > 2 * (after.startS + budget.benchS),
      onProgress: (doing) => this.show(`${of === 'whole' ? 'all' : 'the exact fixes'} against the original: ${doing}`),
    })
    // A busy machine slows a program that its host binds more than a tuned one, which pairs do not cancel.
    const beforeMs = meanMs(benchOf(trial), 'before')
    if (beforeMs > DISTURBED.times * budget.originalMs) {
      if (tries < DISTURBED.tries) return this.bench(of, before, after, next, tries + 1)
      const times = `${formatMs(beforeMs)} a step, and ${formatMs(budget.originalMs)} when it was recorded`
      this.emit({
        type: 'remark',
        text: `In a last bench the original took ${times}. If the machine was busy, the speed-up may be too high.`,
      })
    }
    this.emit({ type: 'confirmed', of, trial })
    return trial
  }

  private drop(fixes: Offer[], reason: string): void {
    for (const { id } of fixes) this.emit({ type: 'dropped', lever: this.leverOf.get(id) ?? -1, reason })
    this.current = new Subject({ fixes: this.current.setup.fixes.filter((fix) => !fixes.includes(fix)) })
  }

  /** With new processes, so that the best of many trials does not flatter the figure. */
  private async confirm(): Promise<void> {
    const { fixes } = this.current.setup
    if (fixes.length === 0) return
    const exactFixes = fixes.filter(({ changesNumerics }) => !changesNumerics)
    const [original, whole, exact] = [[], fixes, exactFixes].map((some) => new Subject({ fixes: some }))
    const hasBoth = exactFixes.length > 0 && exactFixes.length < fixes.length

    const ofExact = hasBoth ? await this.bench('exact', original, exact, [whole]) : undefined
    if (ofExact) {
      const { check } = ofExact
      // Those that came after a change of precision have so far been held only to the spread between seeds.
      const unproven = fixes.slice(fixes.findIndex((fix) => fix.changesNumerics)).filter((fix) => !fix.changesNumerics)
      if (check?.passed === false && unproven.length > 0 && isFaithful(exact) && exact.checked) {
        this.drop(unproven, `In full precision the exact fixes did not pass together. ${check.detail}.`)
        return this.confirm()
      }
    }
    const trial = await this.bench('whole', original, whole, [])
    const { verdict, sentence } = benchOf(trial)
    if (trial.check?.passed === false) {
      this.drop(fixes.slice(-1), `The whole set did not pass afresh. ${trial.check.detail}.`)
      return this.confirm()
    }
    if (verdict !== 'faster') return this.drop(fixes, `A fresh bench of the whole set did not bear it out. ${sentence}`)
    if (ofExact && isAsFast(benchOf(ofExact), benchOf(trial))) {
      const coarse = fixes.filter((fix) => fix.changesNumerics)
      this.drop(coarse, 'In fresh benches, the fixes that leave the precision alone were as fast without it.')
    }
    const kept = this.current.ids.length === whole.ids.length ? whole : exact
    const isRecorded = !kept.ids.some((id) => GRAPH_IDS.includes(id)) && this.lab.recordings.has(kept.ids)
    if (!isRecorded) await this.record(kept, false, Date.now() + this.lab.budget.leftS * 1000)
  }
}
