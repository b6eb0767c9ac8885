/** Lapbook's own words. The pages' hints, the Glossary page, `lapbook glossary` and docs/glossary.md all come from here. */

export interface Entry {
  meaning: string
  /** A regular expression for the ways in which it is written, where its plural is not all. Empty if it has too many other senses to mark. */
  forms?: string
}

export const GLOSSARY = {
  'Reading a profile': {
    run: {
      meaning: 'One profile: a program that was recorded, a trace that was imported, or a fit of the built-in booster.',
      forms: '',
    },
    lap: {
      meaning:
        'A named range of CPU time: a `record_function` block, an NVTX range, or a part of the step that `lapbook record` names, such as forward or backward.',
      forms: 'laps?(?! lines)',
    },
    round: {
      meaning:
        "One pass of the program's main loop: a training step, a batch of inference, a token or a boosting round.",
      forms: 'rounds?(?! trip)',
    },
    gap: {
      meaning:
        'Time in a lap that none of the laps inside it covers. It is drawn hatched, and `conservation-gap` in JSON.',
      forms: 'gaps?|in no lap|outside every lap',
    },
    wait: {
      meaning:
        'Time in which the CPU is blocked until earlier GPU work or a DataLoader finishes. Launches return at once, so their cost shows up in the next call that waits, such as `.item()`.',
      forms: 'waiting',
    },
    transfer: { meaning: "Time in which the CPU is blocked on the lap's own copies to or from the GPU." },
    host: {
      meaning:
        'The CPU. Commands and JSON say `host` and `device` where pages say CPU and GPU, and GPU stands for any accelerator.',
      forms: 'the host',
    },
    span: { meaning: 'One event on the timeline: a lap, an operator, a CUDA call, a kernel or a copy.' },
    finding: { meaning: 'Something in a profile that costs time or misleads, with the events that show it.' },
    inferred: {
      meaning:
        "The trace does not record which GPU work a call waited for, so Lapbook worked it out from order and timing. That is usual for PyTorch's profiler.",
    },
    collective: {
      meaning:
        'A call that all ranks of a job make together, such as all-reduce. It ends only after the last rank arrives.',
    },
    straggler: { meaning: 'The rank that reaches the collectives last, so that the others wait for it.' },
    'lap lines': {
      meaning:
        'Timings that a program prints itself, such as `fit-profile: grow=9.0s score=1.2s`. They are totals, with no timeline.',
    },
    roofline: {
      meaning:
        "Each operator's speed against the GPU's limits. Under the slope, memory bandwidth limits it; under the flat part, compute does.",
    },
  },
  'Estimating a change': {
    price: {
      meaning:
        'The time that a change would save, estimated before you make it by replaying the profile. It is often less than the length of what goes, since the CPU and the GPU work at once.',
      forms: 'price[sd]?',
    },
    scale: {
      meaning:
        'A change to price, as commands and addresses write it. `device:forward=0.5` halves the GPU work that forward launches; `host:(run)=0.5` halves all CPU work.',
      forms: '',
    },
    fix: {
      meaning:
        'A known change to a PyTorch program, such as a fused optimizer or more DataLoader workers, with its price.',
      forms: '',
    },
    'critical path': { meaning: 'The chain of work that sets the total time. Only work on it can save any.' },
    lever: {
      meaning: 'An idea for a speed-up, saved with its price so that a bench can later confirm or refute it.',
    },
    'kill criterion': {
      meaning: 'The least saving that makes a lever worth keeping. It is fixed before the bench runs.',
    },
    campaign: { meaning: 'The levers for one program, with the time that it started from and a target.' },
  },
  Measuring: {
    bench: {
      meaning:
        'An A/B benchmark. It runs before and after in turns on one machine until it can say which is faster, or that neither is.',
      forms: 'bench(?:es)?',
    },
    tune: {
      meaning:
        'A search that applies the fixes to a PyTorch program from outside, benches each, and keeps those that make it faster while its loss holds.',
      forms: '(?<=\\ba )tune',
    },
    gate: { meaning: "A bench's check that after still computes the same answer as before." },
    'noise floor': {
      meaning: 'The smallest change that a bench can detect on a machine, found by benching a program against itself.',
    },
    workload: {
      meaning: 'A command that is given a name in `lapbook.yaml`. The pages run only these, never a typed command.',
    },
    history: {
      meaning:
        'A search through a range of git commits for those that changed the speed, like `git bisect` with statistics.',
      forms: 'histories',
    },
    trend: { meaning: "A workload's time, commit after commit, against one reference commit." },
    pod: {
      meaning:
        'A place to run jobs: this machine, an SSH host or a Slurm cluster. It has nothing to do with Kubernetes.',
    },
    probe: { meaning: "A short measurement of a machine's copy speed between CPU and GPU, and of the time of a sync." },
    ledger: { meaning: 'The database in the data folder, which holds every run, bench and decision.' },
  },
  'CPU or GPU': {
    placement: {
      meaning:
        "A choice of CPU or GPU for each step of a program. A placement model holds each step's time on either side and the data between steps, and ranks the choices. It is no neural network.",
    },
    node: { meaning: 'One step of a placement model. One that has a time on only one side cannot move.', forms: '' },
    floor: { meaning: 'The time of the best placement. To go under it, a step itself must get faster.' },
    constant: { meaning: 'One figure of a placement model, such as a time, a size or a bandwidth, often as a range.' },
  },
  'Sync plans': {
    'sync plan': {
      meaning:
        'Where to put the waits between queues, such as CUDA streams, so that every dependency holds with a limited number of events.',
    },
    slot: {
      meaning:
        'One event or hardware counter that tasks signal and another waits on. The budget is how many there are.',
    },
    'added wait': {
      meaning: 'A task waits for one whose result it does not need, because two waits were merged to share a slot.',
    },
  },
  'The built-in booster': {
    fit: {
      meaning:
        "One training of Lapbook's own gradient-boosted trees, which are like XGBoost's and have a lap around every step.",
      // Not the verb.
      forms: '(?<=\\b(?:a|the|each|and) )fits?(?! in)',
    },
    ladder: {
      meaning:
        "Fits timed at several numbers of rounds. A line through them splits each variant's time into a fixed cost and a cost for each round. `lapbook frontier` draws these cost curves.",
    },
    crossover: { meaning: 'The number of rounds at which one variant becomes quicker than another.' },
  },
} satisfies Record<string, Record<string, Entry>>

type KeysOf<Group> = Group extends unknown ? keyof Group : never
export type TermName = KeysOf<(typeof GLOSSARY)[keyof typeof GLOSSARY]>

export const TERMS = Object.assign({}, ...Object.values(GLOSSARY)) as Record<TermName, Entry>

const MARKED = (Object.entries(TERMS) as [TermName, Entry][]).filter(([, { forms }]) => forms !== '')
// Not inside a name such as `lap_time`, `lap-lines` or `/lap`.
const ANY_TERM = new RegExp(
  `(?<![\\w/.-])(?:${MARKED.map(([name, { forms = `${name}s?` }]) => `(${forms})`).join('|')})(?![\\w/-])`,
  'gi',
)

/** A text in pieces, of which each that is a term says which. */
export function splitAtTerms(text: string): { text: string; term?: TermName }[] {
  const pieces: ReturnType<typeof splitAtTerms> = []
  let from = 0
  for (const match of text.matchAll(ANY_TERM)) {
    const [term] = MARKED[match.slice(1).findIndex(Boolean)]
    pieces.push({ text: text.slice(from, match.index) }, { text: match[0], term })
    from = match.index + match[0].length
  }
  return [...pieces, { text: text.slice(from) }].filter((piece) => piece.text !== '')
}

/** For the foot of a command's text, which has no hints. */
export const describeTerms = (...names: TermName[]): string =>
  names.map((name) => `${name}: ${TERMS[name].meaning}`).join('\n')

export const glossaryMarkdown = (): string =>
  Object.entries<Record<string, Entry>>(GLOSSARY)
    .map(([heading, entries]) => {
      const items = Object.entries(entries).map(([name, { meaning }]) => `- **${name}**: ${meaning}`)
      return `## ${heading}\n\n${items.join('\n')}`
    })
    .join('\n\n')
