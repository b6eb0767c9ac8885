// The method, automated: price, register, bench, keep or refute, and record again.
import { availableParallelism } from 'node:os'
import { sumOf } from '@/lib/core/collections'
import { formatMs } from '@/lib/core/format'
import type { JobContext } from '@/lib/platform/jobs/job-kind'
import { machineId } from '@/lib/platform/pods/machine-id'
import type { Budget } from '../budget'
import { bestFirst, mayFollow, mayTry, pairsOf, type Setback } from '../choice'
import { designOf, judgeLever, LEAST_SHARE, meanMs, whyNotTried } from '../judge'
import { GRAPH_IDS, ownOffer } from '../offers'
import { nameOf, partIdsOf, type Offer, type TuneEvent, type TuneSpec } from '../spec'
import { Crashed, Ended, OutOfTime } from './arm'
import { LastBenches } from './last-benches'
import { Subject, type Processes } from './processes'
import type { Priced, Recordings } from './recordings'
import { Trials } from './trials'

/** Enough for the two arms of the next trial, and on a large machine for the three of the last. */
const SPARES = availableParallelism() >= 8 ? 3 : 2
/** A recording without its graphs is slower than the program, so a price may exceed the round. */
const MOST_FORESEEN_GAIN = 4
const LONGEST_CHAIN = 4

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
    const promising = [...this.setbacks].filter(([, { wasPromising }]) => wasPromising)
    for (const [name] of promising) this.setbacks.delete(name)
    await this.tryAll()
    for (const [name, setback] of promising) if (!this.setbacks.has(name)) this.setbacks.set(name, setback)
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
    const { budget } = this.lab
    const lever = this.register(offer)
    this.emit({ type: 'trying', lever })
    const [began, isStarted] = [Date.now(), Boolean(after.arm)]
    const trial = await this.trials.compare({
      before,
      after,
      next,
      design: designOf(roundMs),
      deadline: Date.now() + budget.spareS(after.setup.fixes) * 1000,
      spares: SPARES,
      onProgress: (doing) => this.show(`${nameOf(offer)}: ${doing}`),
    })
    const startS = (Date.now() - began) / 1000 - sumOf(trial.samples, ({ wallS }) => wallS)
    if (!isStarted && trial.check?.passed) budget.noteStart(after.setup.fixes, startS)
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

  private async confirm(): Promise<void> {
    const { budget, recordings } = this.lab
    const lastBenches = new LastBenches(this.trials, budget, this.roundMs, {
      emit: (event) => this.emit(event),
      show: (doing) => this.show(doing),
      drop: ({ id }, reason) => this.emit({ type: 'dropped', lever: this.leverOf.get(id) ?? -1, reason }),
    })
    const kept = await lastBenches.confirm(this.current.setup.fixes)
    if (!kept) return
    const isRecorded = !kept.ids.some((id) => GRAPH_IDS.includes(id)) && recordings.has(kept.ids)
    if (!isRecorded) await this.record(kept, false, budget.end)
  }
}
