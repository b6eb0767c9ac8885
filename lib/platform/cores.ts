import { availableParallelism, freemem } from 'node:os'
import type { Hooks } from './feature'
import { hooked } from './installed'

/** What all the workers of one piece of work may take together. With their caller that stays under 2 GB. */
const BUDGET_BYTES = 1.7e9

type Input<Name extends keyof Hooks> = Hooks[Name] extends (input: infer Given) => unknown ? Given : never
type Output<Name extends keyof Hooks> = Hooks[Name] extends (input: never) => infer Answer ? Awaited<Answer> : never

/** Calls the one function that a feature has put in a hook. A worker does this with each task. */
export async function runHook({ name, input }: { name: keyof Hooks; input: unknown }): Promise<unknown> {
  const [hook] = await hooked(name)
  return (hook as (input: unknown) => unknown)(input)
}

/** How many workers, each of this size at its peak, the cores and the memory allow. */
export function workersFor(bytesEach: number): number {
  return Math.max(1, Math.min(availableParallelism(), Math.floor(Math.min(BUDGET_BYTES, freemem()) / bytesEach)))
}

/** Gives each input to a hook, in as many processes; one worker is this process. The answers keep the inputs' order. */
export async function mapOnCores<Name extends keyof Hooks>(
  name: Name,
  inputs: Input<Name>[],
  workers: number,
  onDone?: (index: number) => void,
): Promise<Output<Name>[]> {
  const count = Math.min(workers, inputs.length)
  const options = { name: 'runHook', minThreads: count, maxThreads: count }
  const pool = count > 1 ? (await import('./worker-processes')).createWorkers(options) : undefined
  const outputs: Output<Name>[] = []
  let next = 0
  async function work(): Promise<void> {
    for (let index = next++; index < inputs.length; index = next++) {
      outputs[index] = (await (pool?.run ?? runHook)({ name, input: inputs[index] })) as Output<Name>
      onDone?.(index)
    }
  }
  try {
    await Promise.all(Array.from({ length: count }, work))
    return outputs
  } finally {
    next = inputs.length
    await pool?.destroy()
  }
}
