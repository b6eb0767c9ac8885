import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { ARMS, type ArmName, type Design } from '@/lib/bench/design'
import { benchSpecSchema, type BenchEvent, type Subject } from '@/lib/bench/job'
import { collectSamples } from '@/lib/bench/schedule'
import { assess } from '@/lib/bench/verdict'
import { isInputError, messageOf } from '@/lib/errors'
import { InputError } from '@/lib/input-error'
import type { Arms } from '../bench/arms'
import { CommandArms } from '../bench/command-arms'
import { engineArms } from '../bench/engine-arms'
import { Shell } from '../bench/shell'
import { addWorktree, REMOVE_WORKTREES } from '../bench/worktrees'
import { defineJob, type JobContext } from '../job'

/** Says which arm failed, and at what. */
async function blaming<Result>(what: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work
  } catch (error) {
    const message = `${what} failed: ${messageOf(error)}`
    throw isInputError(error) ? new InputError(message) : new Error(message)
  }
}

async function conduct(arms: Arms, design: Design, context: JobContext): Promise<void> {
  const emit = context.emit<BenchEvent>
  const report = (pairs: number, label: string): void => context.progress(pairs, design.maxPairs, label)
  if (design.gates.check !== undefined && arms.check) {
    report(0, 'running the check')
    const check = await arms.check(design.gates.check)
    emit({ type: 'check', ...check })
    if (!check.passed) return
  }

  report(0, 'warming up')
  let timed = -ARMS.length
  const samples = await collectSamples(design, {
    measure: (arm) => blaming(`The ${arm} arm`, arms.measure(arm)),
    onSample(sample) {
      emit({ type: 'sample', ...sample })
      if (++timed % 2 === 0) report(timed / 2, 'sampling')
    },
  })
  if (design.aa || assess(design, { samples, ended: false }).verdict === 'invalid') return

  report(timed / 2, 'profiling')
  for (const arm of ARMS) {
    // The verdict rests on the samples, and stands without a lap diff.
    await blaming(`The profiled run of ${arm}`, arms.profile(arm)).catch((error: unknown) =>
      emit({ type: 'note', text: messageOf(error) }),
    )
  }
}

async function benchCommands(
  subject: Exclude<Subject, { kind: 'engine' }>,
  design: Design,
  context: JobContext,
): Promise<void> {
  const scratch = subject.kind === 'revisions' ? mkdtempSync(join(tmpdir(), 'lapbook-bench-')) : ''
  const shell = new Shell(subject.kind === 'revisions' ? [REMOVE_WORKTREES, scratch, subject.repository] : undefined)
  async function place(arm: ArmName): Promise<{ script: string; cwd: string }> {
    if (subject.kind === 'commands') return { script: subject[arm], cwd: subject.cwd }
    return { script: subject.run, cwd: await blaming(`The worktree of ${arm}`, addWorktree(subject, arm, scratch)) }
  }
  try {
    const places = { before: await place('before'), after: await place('after') }
    const arms = new CommandArms({ shell, recipe: subject.recipe, design, context, arms: places })
    for (const arm of subject.kind === 'revisions' ? ARMS : []) {
      context.progress(0, design.maxPairs, `building ${arm}`)
      await blaming(`The build of ${arm}`, arms.build(arm))
    }
    await conduct(arms, design, context)
  } finally {
    await shell.close()
  }
}

export const job = defineJob({
  spec: benchSpecSchema,
  run: ({ subject, design }, context) =>
    subject.kind === 'engine'
      ? conduct(engineArms(subject, design, context), design, context)
      : benchCommands(subject, design, context),
})
