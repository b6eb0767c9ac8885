import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { InputError, isInputError, messageOf } from '@/lib/core/errors'
import { defineJob, type JobContext } from '@/lib/platform/jobs/job-kind'
import { copyOf, unpackTree } from '@/lib/platform/pods/copies'
import { ARMS, type ArmName, type Design } from '../design'
import { pairUp, type Sample } from '../samples'
import { collectSamples } from '../schedule'
import { benchSpecSchema, type BenchEvent, type Subject } from '../spec'
import { assess } from '../verdict'
import type { Arms } from './arms'
import { CommandArms } from './command-arms'
import { engineArms } from './engine-arms'
import { SampleOutbox } from './sample-outbox'
import { Shell } from './shell'
import { addWorktree, REMOVE_WORKTREES } from './worktrees'

/** Says which arm failed, and at what. */
async function blaming<Result>(what: string, work: Promise<Result>): Promise<Result> {
  try {
    return await work
  } catch (error) {
    const message = `${what} failed: ${messageOf(error)}`
    throw isInputError(error) ? new InputError(message) : new Error(message)
  }
}

async function sample(arms: Arms, design: Design, context: JobContext): Promise<Sample[]> {
  context.progress(0, design.maxPairs, 'warming up')
  const outbox = new SampleOutbox()
  let timed = -ARMS.length
  function send(taken: Sample): void {
    context.emit<BenchEvent>({ type: 'sample', ...taken })
    if (++timed % 2 === 0) context.progress(timed / 2, design.maxPairs, 'sampling')
  }
  try {
    await outbox.settle()
    return await collectSamples(design, {
      measure: (arm) => blaming(`The ${arm} side`, arms.measure(arm)),
      onSample: (taken) => outbox.post(() => send(taken), taken.wallS),
    })
  } finally {
    outbox.close()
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

  const samples = await sample(arms, design, context)
  if (design.aa || assess(design, { samples, ended: false }).verdict === 'invalid') return

  report(pairUp(samples).length, 'profiling')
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
  const scratch = mkdtempSync(join(tmpdir(), 'lapbook-bench-'))
  const original = subject.kind === 'commands' ? subject.cwd : subject.repository
  const isShipped = copyOf(original) !== undefined
  const hasWorktrees = subject.kind === 'revisions' && !isShipped
  const shell = new Shell(hasWorktrees ? [REMOVE_WORKTREES, scratch, original] : ['rm -rf "$1"', scratch])
  async function place(arm: ArmName, folder: string): Promise<{ script: string; cwd: string }> {
    if (subject.kind === 'commands') return { script: subject[arm], cwd: folder }
    const worktree = addWorktree({ ...subject, repository: folder }, arm, scratch)
    return { script: subject.run, cwd: await blaming(`The worktree of ${arm}`, worktree) }
  }
  try {
    const folder = (await unpackTree(original, join(scratch, 'shipped'))) ?? original
    const places = { before: await place('before', folder), after: await place('after', folder) }
    const arms = new CommandArms({ shell, recipe: subject.recipe, design, context, arms: places })
    for (const arm of subject.kind === 'revisions' ? ARMS : []) {
      context.progress(0, design.maxPairs, `building ${arm}`)
      await blaming(`The build of ${arm}`, arms.build(arm))
    }
    await conduct(arms, design, context)
  } catch (error) {
    if (isShipped && error instanceof Error && /not found|no such file/i.test(error.message))
      error.message += '\nA pod gets the files that git tracks, and those that --link names.'
    throw error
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
