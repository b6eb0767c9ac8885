// One bench of two sets of fixes: first whether the program still trains, and then pairs of samples.
import type { Design } from '@/lib/bench/design'
import type { CheckOutcome, Sample } from '@/lib/bench/samples'
import { collectSamples } from '@/lib/bench/schedule'
import { looksUpTo } from '@/lib/bench/statistics'
import { InputError } from '@/lib/core/errors'
import { checkLosses, type References } from '../loss-check'
import type { Trial } from '../spec'
import { Crashed, Ended, OutOfTime } from './arm'
import { Subject, type Processes } from './processes'

const OTHER_SEEDS = [1, 2, 3]

export interface Comparison {
  before: Subject
  after: Subject
  design: Design
  deadline: number
  /** Started beside them, for a later comparison. */
  next?: Subject[]
  /** How many processes to have waiting afterwards. */
  spares?: number
  /** Asked before each pair: whether to take it from two new processes. */
  isWorthRestarting?: () => boolean
  /** Asked once there are pairs enough for a verdict: whether to do without more. */
  isHurried?: () => boolean
  onProgress: (doing: string) => void
}

/** Whether its losses are the original's, step by step. */
export const isFaithful = ({ setup, ids, checked }: Subject): boolean =>
  !setup.fixes.some(({ changesNumerics }) => changesNumerics) &&
  !ids.some((id) => checked?.outcomes[id]?.changesRandomStream)

const remarksOf = ({ checked }: Subject): string[] =>
  Object.values(checked?.outcomes ?? {}).flatMap(({ remarks }) => remarks)

function describeArm(subject: Subject, samples: Sample[]): Trial['after'] {
  const { ids, checked, peakBytes } = subject
  const setupS =
    checked && samples.length > 0 ? checked.seconds - checked.rounds * (samples.at(-1)?.value ?? 0) : undefined
  return { fixes: ids, peakBytes, setupS, losses: checked?.losses ?? [] }
}

export class Trials {
  private readonly references = [
    new Subject({ fixes: [], isNudged: true }),
    ...OTHER_SEEDS.map((seed) => new Subject({ fixes: [], seed })),
  ]

  constructor(
    private readonly processes: Processes,
    readonly original: Subject,
    private readonly pod: string,
  ) {}

  async compare(comparison: Comparison): Promise<Trial> {
    const { before, after } = comparison
    const samples: Sample[] = []
    const added = after.ids.filter((id) => !before.ids.includes(id))
    let [check, checkedRounds]: [CheckOutcome | undefined, number] = [undefined, 0]
    try {
      await this.start(comparison)
      const { rounds, ...outcome } = this.check(before, after, added)
      ;[check, checkedRounds] = [outcome, rounds]
      if (check.passed) await this.sample(comparison, samples)
    } catch (error) {
      if (error instanceof Crashed || error instanceof Ended) {
        if (!this.isReady)
          throw new InputError(`The program failed when it was run again, unchanged. ${error.message}.`)
        check = { passed: false, detail: error.message }
      } else if (!(error instanceof OutOfTime)) throw error
    }
    const of = (arm: string): Sample[] => samples.filter((sample) => sample.arm === arm)
    // A new fix may also make an earlier one stand back.
    const remarks = remarksOf(after).filter((remark) => !remarksOf(before).includes(remark))
    return {
      samples,
      check,
      checkedRounds,
      before: describeArm(before, of('before')),
      after: describeArm(after, of('after')),
      remarks,
    }
  }

  private get isReady(): boolean {
    return [this.original, ...this.references].every(({ checked }) => checked)
  }

  private async start({ before, after, next = [], spares = 0, deadline, onProgress }: Comparison): Promise<void> {
    const { processes } = this
    onProgress(this.isReady ? 'checking the loss' : 'checking the loss, and how far seeds and rounding move it')
    const references = this.references.filter(({ checked }) => !checked)
    const early = next.slice(0, Math.max(0, processes.room - 2))
    const subjects = [...references, before, after, ...early]
    processes.prepare(Math.min(processes.room, subjects.filter(({ arm }) => !arm).length) + spares)
    try {
      await processes.start(subjects, [before, after, ...early], deadline, early)
    } catch (error) {
      if (this.isReady || error instanceof OutOfTime) throw error
      // It may have been the fix that failed, or the program may not bear a second copy of itself.
      if (!after.checked && references.every(({ checked }) => checked)) throw error
      processes.room = 1
      await processes.start(
        [...this.references, before, after].filter(({ checked }) => !checked),
        [],
        deadline,
      )
    }
  }

  private check(before: Subject, after: Subject, added: string[]): ReturnType<typeof checkLosses> {
    const { losses = [], outcomes = {} } = after.checked ?? {}
    if (!added.some((id) => outcomes[id]?.hasActed)) {
      const [why = 'Nothing in the program can take it from outside.'] = added.flatMap(
        (id) => outcomes[id]?.remarks ?? [],
      )
      return { passed: false, detail: `It could not be applied. ${why.replace(/\.$/, '')}`, rounds: 0 }
    }
    const [original, repeat, ...seeds] = [this.original, ...this.references].map(({ checked }) => checked?.losses ?? [])
    const references: References = { original, repeat, seeds, lossesARound: this.processes.check.lossesARound }
    return checkLosses(losses, references, isFaithful(after) ? before.checked?.losses : undefined)
  }

  private async sample(comparison: Comparison, samples: Sample[]): Promise<void> {
    const { processes } = this
    const { before, after, next = [], design, deadline, isWorthRestarting, isHurried, onProgress } = comparison
    const [{ pairs: fewestPairs }] = looksUpTo(design.maxPairs)
    const alive = [before, after, ...next]
    await processes.quiet(deadline)
    await collectSamples(design, {
      measure: async (arm) => {
        const pairs = samples.length / 2 - 1
        if (pairs >= fewestPairs && pairs % 2 === 0 && isHurried?.()) throw new OutOfTime()
        if (pairs > 0 && Number.isInteger(pairs) && isWorthRestarting?.()) {
          await processes.stop([before, after])
          await processes.start([before, after], alive, deadline)
        }
        onProgress(pairs < 0 ? 'warming up' : `timing pair ${Math.floor(pairs) + 1}`)
        const began = Date.now()
        const value = await processes.sample(comparison[arm], alive, deadline)
        return { value, seconds: true, wallS: (Date.now() - began) / 1000, pod: this.pod, numbers: {} }
      },
      onSample: (sample) => Promise.resolve(void samples.push(sample)),
    })
  }
}
