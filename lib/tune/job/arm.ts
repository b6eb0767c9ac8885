// One process of the program with some fixes on. It runs only while it carries out an order of python/lapbook_hooks/trial.py.
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { replaceFile } from '@/lib/core/replace-file'
import { hasAllRanks } from '@/lib/record/job/captures'
import { messagesOf, type HookedRun, type Message, type Session } from '@/lib/record/job/hooked-run'
import { lastWords, roundsSeen } from '@/lib/record/job/why-no-rounds'
import { lossesSchema, partsOf, type Offer } from '../spec'

const POLL_MS = 15

const checkedSchema = z.object({
  losses: lossesSchema,
  outcomes: z.record(
    z.string(),
    z.object({ hasActed: z.boolean(), changesRandomStream: z.boolean(), remarks: z.array(z.string()) }),
  ),
  seconds: z.number(),
  rounds: z.int(),
})
export type Checked = z.output<typeof checkedSchema>

const sampledSchema = z.object({ roundS: z.number().positive(), peakBytes: z.number().nullable() })

export interface Setup {
  fixes: Offer[]
  seed?: number
  isNudged?: boolean
}

export class OutOfTime extends Error {}

/** The program ran to its own end. */
export class Ended extends Error {
  constructor(readonly rounds: number) {
    super(`It ended after ${rounds} rounds`)
  }
}

export class Crashed extends Error {}

function causeOf(run: HookedRun): Error {
  const said = messagesOf(run.messages, 'failed').at(0)?.reason ?? lastWords(run.result)
  if (!run.result.fault) return new Ended(roundsSeen(run))
  const lines = said.split('\n').filter((line) => line.trim())
  const error = lines.findLast((line) => /^(\[rank\d+\]: )?[\w.]*(Error|Exception)\b.*: /.test(line)) ?? lines.at(-1)
  if (/out of memory/i.test(said)) return new Crashed('It ran out of memory')
  return new Crashed(`It ${run.result.fault}${error ? `: ${error.trim().slice(0, 400).replace(/\.$/, '')}` : ''}`, {
    cause: said,
  })
}

export class Arm {
  private orders = 0
  private stopped?: Promise<HookedRun>

  constructor(private readonly session: Session) {}

  /** Resolves once it has imported PyTorch, and uses no more CPU. */
  async idle(deadline: number): Promise<void> {
    await this.session.until((messages) => messagesOf(messages, 'waiting').length > 0 || Date.now() > deadline)
  }

  async begin({ fixes, seed = 0, isNudged = false }: Setup, losses: number, deadline: number): Promise<Checked> {
    const settings = Object.fromEntries(partsOf(fixes).map((fix) => [fix.id, fix.settings]))
    return checkedSchema.parse(await this.ask({ fixes: settings, seed, isNudged, losses }, deadline))
  }

  async sample(deadline: number): Promise<z.output<typeof sampledSchema>> {
    return sampledSchema.parse(await this.ask({ do: 'sample' }, deadline))
  }

  /** The profiler leaves a process slower, so this is its last order. */
  async record(showsOperators: boolean, deadline: number): Promise<HookedRun> {
    await this.order({ do: 'record', showsOperators }, hasAllRanks, deadline)
    return this.stop()
  }

  stop(): Promise<HookedRun> {
    return (this.stopped ??= this.session.stop())
  }

  /** Also deletes what it wrote, which may be a checkpoint for each epoch. */
  async discard(): Promise<void> {
    await this.stop()
    await rm(join(this.session.folder, 'written'), { recursive: true, force: true })
  }

  private async ask(order: object, deadline: number): Promise<unknown> {
    const number = this.orders
    let answer: unknown
    const isAnswered = (messages: Message[]): boolean => {
      answer = messagesOf(messages, 'answer').find((message) => message.order === number)?.answer
      return answer !== undefined
    }
    await this.order(order, isAnswered, deadline)
    return answer
  }

  private async order(order: object, isDone: (messages: Message[]) => boolean, deadline: number): Promise<void> {
    await replaceFile(join(this.session.folder, `order-${this.orders++}.json`), JSON.stringify(order))
    let isLate = false
    const isOver = (messages: Message[]): boolean => isDone(messages) || (isLate = Date.now() > deadline)
    if ((await this.session.until(isOver, POLL_MS)) && !isLate) return
    const run = await this.stop()
    throw isLate ? new OutOfTime() : causeOf(run)
  }
}
