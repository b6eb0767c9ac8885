import type { Command } from 'commander'
import { InputError } from '@/lib/core/errors'
import { parseInput, valueFromText } from '@/lib/core/schema-fields'
import { addEngineOptions } from '@/lib/engine/cli/engine-options'
import { addSchemaOptions } from '@/lib/platform/terminal/schema-options'
import { gatesSchema, limitsSchema, type Gates } from '../design'
import { engineArmsSchema, parseSettingChanges } from '../engine'
import { launchBench, type LaunchOptions } from '../operations/launch'
import { benchRequestSchema, type BenchRequest, type ProgramArms } from '../request'
import { metricOf, WORKING_TREE, workloadSchema, type Workload } from '../workload'
import { loadWorkload } from '../workload-file'

/** Most flags are named after the field of the workload or the gate that they set. */
export interface Flags extends Partial<Pick<Workload, 'run' | 'build' | 'prepare' | 'link' | 'output'>>, Gates {
  before?: string
  after?: string
  aa?: boolean
  workload?: string
  project?: string
  metric?: string
  higherIsBetter?: boolean
  pattern?: Workload['patterns']
  trace?: string
  profileRun?: string
  ceiling?: Gates['ceilingsMs']
  pod?: string
}

const COMMAND_FLAGS = [
  'workload',
  'run',
  'build',
  'prepare',
  'link',
  'higherIsBetter',
  'pattern',
  'trace',
  'profileRun',
  'output',
  'check',
]
const GATE_FLAGS: Record<string, string> = { minSpeedup: 'min-speedup', ceilingsMs: 'ceiling', patterns: 'pattern' }

const nameFlag = (path: string): string =>
  `--${path.replace(/^\w+/, (name) => GATE_FLAGS[name] ?? name).replace('.', ' ')}`

/** Gathers a repeated `name=value`. */
export function collect(type: 'string' | 'number'): (text: string, earlier?: object) => object {
  return (text, earlier) => {
    const [name, ...value] = text.split('=')
    return { ...earlier, [name.trim()]: valueFromText(type, value.join('=')) }
  }
}

function given<Values extends object>(values: Values): Partial<Values> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<Values>
}

function readGates({ output, sameOutput, equal, check, minSpeedup, ceiling: ceilingsMs }: Flags): Gates {
  const gates = {
    sameOutput: sameOutput ?? (output === undefined ? undefined : true),
    equal,
    check,
    minSpeedup,
    ceilingsMs,
  }
  return parseInput(gatesSchema, given(gates), nameFlag)
}

/** The project's workload, if one is named, with the flags laid over it. */
function readWorkload(flags: Flags, base: Partial<Workload>): Workload {
  const { run, build, prepare, link, output, trace, profileRun, higherIsBetter } = flags
  const metric = { ...metricOf(flags.metric ?? base.metric ?? 'wall'), ...given({ higherIsBetter }) }
  const profile = trace || profileRun ? { ...base.profile, ...given({ trace, run: profileRun }) } : base.profile
  const patterns = { ...base.patterns, ...flags.pattern }
  return parseInput(
    workloadSchema,
    { ...base, ...given({ run, build, prepare, link, output }), metric, profile, patterns },
    nameFlag,
  )
}

export async function readProgramArms(flags: Flags): Promise<ProgramArms> {
  if (flags.workload !== undefined || flags.run !== undefined) {
    const named = flags.workload === undefined ? undefined : await loadWorkload(flags.workload, flags.project)
    const { before = 'HEAD', after = WORKING_TREE } = flags
    const { workload = {}, folder = process.cwd() } = named ?? {}
    return {
      kind: 'revisions',
      name: flags.workload ?? flags.run,
      workloadName: flags.run === undefined ? flags.workload : undefined,
      workload: readWorkload(flags, workload),
      folder,
      before,
      after,
    }
  }
  const { before, after = flags.aa ? before : undefined } = flags
  if (!before?.trim() || !after?.trim()) {
    throw new InputError(
      'Give two commands with --before and --after, a --workload, or data for the engine with --synthetic or --data.',
    )
  }
  if (flags.build !== undefined)
    throw new InputError('--build goes with git revisions, so it needs --run or --workload.')
  return { kind: 'commands', workload: readWorkload(flags, { run: before }), folder: process.cwd(), before, after }
}

/** Gives a command the flags that describe a bench. Call the result in its action to launch that bench. */
export function addBenchOptions(command: Command): (review?: LaunchOptions['review']) => Promise<{ id: string }> {
  command
    .optionsGroup('Before and after:')
    .option('--before <what>', 'a command; a git revision (default: HEAD); or engine settings, such as bin=host')
    .option('--after <what>', `the same; the default revision is ${WORKING_TREE}, the working tree`)
    .addOption(command.createOption('--aa', "run before against itself, to find this pod's noise").conflicts('after'))
    .option('--workload <name>', 'bench two git revisions of this workload of the project file')
    .option('--project <file>', 'the project file (default: the nearest lapbook.yaml)')
    .option('--run <command>', 'bench this command at two git revisions')
    .option('--build <command>', 'build each revision with this, before any timing')
    .option('--prepare <command>', 'run this before every sample, off the clock')
    .option('--link <path...>', 'files or folders that git does not hold, for each worktree or for a pod')
    .option('--name <text>', "the bench's name")
    .option('--pod <name>', 'where to run; this machine by default')
    .optionsGroup('Design:')
    .option('--metric <name>', 'wall, or a number printed as name=value; for the engine fitS, ingestS or trainS')
    .option('--higher-is-better', 'the metric is a rate, such as tokens a second')
    .option('--pattern <name=regex>', "read a number from a regular expression's first group", collect('string'))
    .option('--trace <file>', 'the trace that a profiled run writes, for the lap diff')
    .option('--profile-run <command>', "the profiled run's command")
  const readLimits = addSchemaOptions(command, limitsSchema.partial())
  command
    .optionsGroup('Gates:')
    .option('--same-output', "stdout, or the engine's model, is byte-identical in every sample")
    .option('--no-same-output', 'it need not be')
    .option('--output <file>', 'this file is byte-identical after every sample')
    .option('--equal <name=decimals>', 'a printed number is equal to so many decimals', collect('number'))
    .option('--check <command>', 'this command passes for after')
    .option('--min-speedup <x>', 'after is at least this many times as fast', (text) => valueFromText('number', text))
    .option('--ceiling <lap=ms>', "a lap of after's profiled run takes at most this long", collect('number'))
  const readEngine = addEngineOptions(command)

  async function readArms(flags: Flags): Promise<BenchRequest['arms']> {
    const engine = await readEngine()
    if (!engine) return readProgramArms(flags)
    const stray = command.options.find(
      (option) => COMMAND_FLAGS.includes(option.attributeName()) && option.attributeName() in flags,
    )
    if (stray) throw new InputError(`${stray.long} goes with commands, not with the engine.`)
    const arms = {
      kind: 'engine',
      ...engine,
      before: parseSettingChanges(flags.before ?? '', '--before'),
      after: parseSettingChanges(flags.after ?? '', '--after'),
      metric: flags.metric,
    }
    return parseInput(engineArmsSchema, arms, nameFlag)
  }

  return async (review) => {
    const flags = command.opts<Flags>()
    const options = parseInput(benchRequestSchema.pick({ name: true, aa: true }).strip(), flags, nameFlag)
    const request = { ...options, ...readLimits(), gates: readGates(flags), arms: await readArms(flags) }
    return launchBench(request, { target: flags.pod, review })
  }
}
