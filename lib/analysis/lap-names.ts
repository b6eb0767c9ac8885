import { groupBy } from './tally'

const ROUND_WORDS = 'round|step|iter|iteration|batch|epoch|frame'
/** Counters that a profiler or a loop appends to a name. */
const COUNTERS = [
  /(?<=\S)(, (op_id|seq) = \d+)+(, sizes = .*)?$/,
  /(?<=\S)\s?#\d+$/,
  new RegExp(`(?<=${ROUND_WORDS})[ _:=-]{0,3}[[(]?\\d+[\\])]?$`, 'i'),
]
const ROUND_NAME = new RegExp(`(^|[^a-z]|profiler|train|training|time)(${ROUND_WORDS})$`, 'i')
/** So many names that differ only in their digits count something; `layer 0` to `layer 95` still name things. */
const MIN_NUMBERED_NAMES = 100

const withoutCounter = (name: string): string => COUNTERS.reduce((stem, counter) => stem.replace(counter, ''), name)

/** The name that each name's spans are counted under: `ProfilerStep#7` is one more `ProfilerStep`. */
export function foldNames(names: string[]): string[] {
  const folded = names.map((name) => (/\d/.test(name) ? withoutCounter(name) : name))
  const pattern = (name: string): string => name.replace(/\d+/g, 'N')
  const families = groupBy(new Set(folded), pattern)
  return folded.map((name) => ((families.get(pattern(name))?.length ?? 0) >= MIN_NUMBERED_NAMES ? pattern(name) : name))
}

/** `Optimizer.step#SGD.step` is a method that a round calls, not the round. */
export const soundsLikeRound = (name: string): boolean => ROUND_NAME.test(name) && !name.includes('.')

const MAX_LABEL = 60

const FUNCTOR = /\b\w*(?:Functor|_kernel_cuda|_kernel_impl|_kernel|Ops)\w*/g
/** The wrappers that every elementwise kernel of PyTorch's has. */
const GENERIC_FUNCTOR = /^(gpu_kernel|[AB]?UnaryFunctor|BinaryFunctor)/
/** Demangled names run to many kilobytes; what tells them apart comes early. */
const MAX_SCANNED = 600

/** A kernel's name without its return type, namespaces, template arguments and parameters. */
export function kernelLabel(name: string): string {
  const plain = name.slice(0, MAX_SCANNED).replace(/^void |(\(anonymous namespace\)|<unnamed>)::/g, '')
  const [qualified] = /^[\w:]+(?=[<(])/.exec(plain) ?? [plain]
  const label = qualified.split('::').at(-1) || plain
  // PyTorch runs most operators through a few generic kernels; the functor tells them apart.
  const functor = plain
    .slice(qualified.length)
    .match(FUNCTOR)
    ?.find((word) => !GENERIC_FUNCTOR.test(word))
  return shorten(functor ? `${label}<${functor}>` : label)
}

/** A name that fits a sentence. PyTorch opens the name of every backward operator with the same 37 letters. */
export function shorten(name: string): string {
  const short = name.replace('autograd::engine::evaluate_function: ', '')
  return short.length > MAX_LABEL ? `${short.slice(0, MAX_LABEL - 1)}…` : short
}
