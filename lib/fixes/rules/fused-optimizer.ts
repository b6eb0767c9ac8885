import { sumOf } from '@/lib/core/collections'
import { nameOf, US } from '@/lib/explain/rows'
import { FUSABLE_OPTIMIZERS, NAMES } from '@/lib/operators/catalogue/operators'
import { NONE, type SpanIndex } from '@/lib/profile/span-table'
import { KERNEL_FLOOR } from '../edit'
import type { Program } from '../program'
import type { Rule } from '../rule'

type HostCost = [fixedUs: number, perTensorUs: number]

/** A step's cost on the host. Only the ratios are used, so a faster or slower CPU changes nothing. */
const HOST: Record<'Adam' | 'SGD', Record<'loop' | 'foreach' | 'fused', HostCost>> = {
  Adam: { loop: [60, 70], foreach: [150, 9], fused: [90, 4] },
  SGD: { loop: [40, 25], foreach: [80, 4], fused: [60, 2.5] },
}
/** Passes over memory the size of the parameters: one fused kernel's, over those of the operators that it replaces. */
const PASSES = { Adam: 7 / 19, momentum: 5 / 9, plain: 1 }

interface Step {
  row: SpanIndex
  /** Where its own work begins. */
  first: SpanIndex
  name: string
  family: 'Adam' | 'SGD'
  style: 'loop' | 'foreach'
  passes: number
  kernels: SpanIndex[]
}

function findSteps(program: Program): Step[] {
  const { table, trace } = program
  return program.spansNamed(NAMES.optimizerStep).flatMap((row): Step[] => {
    const name = NAMES.optimizerStep.exec(nameOf(table, row))?.[1] ?? ''
    // A step may run a closure, which holds the whole model, or the step of its base class.
    const inside = program.within(row)
    const own = inside.slice(inside.findLastIndex((inner) => NAMES.closureEnd.test(nameOf(table, inner))) + 1)
    const names = [...new Set(own.map((inner) => table.name[inner]))].map((index) => table.names[index])
    const has = (pattern: RegExp): boolean => names.some((other) => pattern.test(other))
    if (!FUSABLE_OPTIMIZERS.includes(name) || has(NAMES.fusedOptimizer) || has(NAMES.optimizerStep)) return []
    const updates = own.filter((inner) => NAMES.update.test(nameOf(table, inner)))
    if (updates.length === 0) return []
    const first = own.length < inside.length ? updates[0] : row
    const family = name === 'SGD' ? 'SGD' : 'Adam'
    const kernels = own.filter((inner) => inner > first && trace.queues.partner[inner] !== NONE)
    const passes = PASSES[family === 'Adam' ? family : has(NAMES.scaleInPlace) ? 'momentum' : 'plain']
    const style = has(NAMES.foreach) ? 'foreach' : 'loop'
    return [{ row, first, name, family, style, passes, kernels: kernels.map((call) => trace.queues.partner[call]) }]
  })
}

export const fusedOptimizer: Rule = {
  id: 'fused-optimizer',
  changesNumerics: false,
  propose(program) {
    const { table, recording, inventory } = program
    const steps = findSteps(program)
    if (steps.length === 0) return undefined
    const [{ name, style, row: example }] = steps
    const recorded = recording?.optimizers.find((optimizer) => optimizer.name === name && !optimizer.fused)
    if (recorded?.canFuse === false) return undefined
    const tensors = recorded?.tensors ?? program.spansNamed(NAMES.gradientOfParameter).length / steps.length
    const kernels = steps.flatMap((step) => step.kernels)
    const load = inventory.hasDevice
      ? `launches ${program.countARound(kernels.length, 'kernel')}, which take ${program.timeARound(program.timeOf(kernels))}`
      : `takes ${program.timeARound(sumOf(steps, ({ row }) => table.duration[row]))} under the profiler`
    return {
      title: 'Fuse the optimizer',
      change: `\`${name}(…, fused=True)\`${style === 'loop' && inventory.hasDevice ? ', in place of any `foreach=False`' : ''}`,
      evidence: `Its step ${style === 'loop' ? 'updates one tensor at a time' : 'runs one operator at a time'} and ${load}. Fused, it passes over each tensor once.`,
      example,
      where: recorded?.where,
      apply(edit, guess) {
        const costOf = ([fixed, perTensor]: HostCost): number => fixed + perTensor * tensors
        for (const { row, first, family, style, passes, kernels } of steps) {
          const onHost = costOf(HOST[family].fused) / costOf(HOST[family][style])
          const factor = inventory.hasDevice ? onHost : Math.max(onHost, passes)
          edit.scaleHost(first, Math.min(1, factor + (1 - factor) * guess(0.25, 0, -0.3 * factor)), row)
          const streaming = sumOf(kernels, (kernel) => Math.max(0, table.duration[kernel] - KERNEL_FLOOR * 0.7))
          // The fused kernel reaches less of the bandwidth than the plain ones do, and takes a few dozen tensors a launch.
          const fused = 3 * KERNEL_FLOOR + tensors * guess(3, 1.5, 0.7) * US + streaming * passes * guess(1.7, 1.2, 0.9)
          edit.fuse(kernels, Math.min(fused, program.timeOf(kernels)))
        }
      },
    }
  },
}
