// The program's processes: as many at once as fit, and some that have imported PyTorch before they are needed.
import type { CaptureOptions } from '@/lib/record/job/captures'
import type { HookedRun, Stage } from '@/lib/record/job/hooked-run'
import { FEWEST_ROUNDS } from '@/lib/record/spec'
import { partIdsOf } from '../spec'
import { Arm, Crashed, Ended, type Checked, type Setup } from './arm'
import { untilAtRest } from './rest'

/** A set that has been checked before need only get through its compiling and capturing. */
const ROUNDS_TO_CAPTURE = 6
const LONGEST_UNREST_MS = 20_000

/** A set of fixes, and its process while it has one. */
export class Subject {
  arm?: Arm
  /** Of its first process. */
  checked?: Checked
  peakBytes?: number | null
  /** How long its latest process took to get through the check. */
  startS = 0

  constructor(readonly setup: Setup) {}

  get ids(): string[] {
    return partIdsOf(this.setup.fixes)
  }
}

export class Processes {
  /** How many may hold their memory at once. */
  room = 1
  /** How many rounds and losses a check covers. */
  check = { rounds: 0, lossesARound: 1 }
  private comesToRest = true
  private spares: Promise<Arm>[] = []
  private readonly live = new Set<Subject>()

  constructor(
    private readonly stage: Stage,
    private options: CaptureOptions,
  ) {}

  /** A process reads these as it starts, so those that wait are of no use any more. */
  async fit(options: CaptureOptions): Promise<void> {
    if (options.loop === this.options.loop && options.rounds === this.options.rounds) return
    this.options = options
    await Promise.all(this.spares.splice(0).map(async (spare) => (await spare).discard()))
  }

  /** Has this many start now, beside whatever is not being timed. */
  prepare(count: number): void {
    while (this.spares.length < count) this.spares.push(this.launch())
  }

  /** Waits until nothing is starting. */
  async quiet(deadline: number): Promise<void> {
    for (const spare of this.spares) await (await spare).idle(deadline)
    // A program that never rests is waited for once.
    this.comesToRest &&= await untilAtRest(Math.min(deadline, Date.now() + LONGEST_UNREST_MS))
  }

  /** Takes each through its check, at once as far as there is room. Those in `keep`, which come last, stay alive. */
  async start(subjects: Subject[], keep: Subject[], deadline: number, early: Subject[] = []): Promise<void> {
    const waiting = subjects.filter((subject) => !subject.arm)
    const staying = [...this.live]
      .filter((subject) => keep.includes(subject))
      .slice(0, waiting.length > 0 ? this.room - 1 : undefined)
    await this.stop([...this.live].filter((subject) => !staying.includes(subject)))
    const lanes = Array.from({ length: Math.min(waiting.length, this.room - staying.length) }, async () => {
      for (let subject; (subject = waiting.shift());) {
        // One that is only started early fails again when its turn comes.
        await this.begin(subject, deadline).catch((error: unknown) =>
          early.includes(subject) ? undefined : Promise.reject(error as Error),
        )
        if (keep.includes(subject) && (waiting.length === 0 || keep.length <= this.room)) return
        await this.stop([subject])
      }
    })
    const failure = (await Promise.allSettled(lanes)).find((lane) => lane.status === 'rejected')
    if (failure) throw failure.reason
  }

  /** A program that has run out of epochs starts again, and so does one that had to make room. */
  private async ask<Answer>(
    subject: Subject,
    others: Subject[],
    deadline: number,
    order: (arm: Arm) => Promise<Answer>,
  ): Promise<Answer> {
    for (let tries = 1; ; tries++) {
      if (!subject.arm) await this.start([subject], [subject, ...others], deadline)
      try {
        return await order(subject.arm as Arm)
      } catch (error) {
        await this.stop([subject])
        if (!(error instanceof Ended) || tries > 2) throw error
        await this.fitTo(error)
      }
    }
  }

  async sample(subject: Subject, others: Subject[], deadline: number): Promise<number> {
    const { roundS, peakBytes } = await this.ask(subject, others, deadline, (arm) => arm.sample(deadline))
    subject.peakBytes = peakBytes
    return roundS
  }

  async record(subject: Subject, showsOperators: boolean, deadline: number): Promise<HookedRun> {
    const run = await this.ask(subject, [], deadline, (arm) => arm.record(showsOperators, deadline))
    await this.stop([subject])
    return run
  }

  async stop(subjects: Subject[]): Promise<void> {
    const arms = subjects.flatMap(({ arm }) => arm ?? [])
    for (const subject of subjects) {
      subject.arm = undefined
      this.live.delete(subject)
    }
    await Promise.all(arms.map((arm) => arm.discard()))
  }

  private async launch(): Promise<Arm> {
    return new Arm(await this.stage.start({ plan: 'trial', ...this.options }))
  }

  private async fitTo({ rounds }: Ended): Promise<void> {
    if (rounds < FEWEST_ROUNDS) throw new Crashed(`It ended after ${rounds} rounds`)
    await this.fit({ ...this.options, rounds })
  }

  private async begin(subject: Subject, deadline: number, isRetry = false): Promise<void> {
    const began = Date.now()
    const rounds = Math.min(
      subject.checked ? ROUNDS_TO_CAPTURE : this.check.rounds,
      Math.ceil((this.options.rounds ?? Infinity) / 4),
    )
    const arm = await (this.spares.shift() ?? this.launch())
    try {
      const checked = await arm.begin(subject.setup, rounds * this.check.lossesARound, deadline)
      Object.assign(subject, { arm, checked: subject.checked ?? checked, startS: (Date.now() - began) / 1000 })
      this.live.add(subject)
    } catch (error) {
      if (!(error instanceof Ended) || isRetry) throw error
      await this.fitTo(error)
      await this.begin(subject, deadline, true)
    }
  }
}
