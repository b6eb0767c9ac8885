import { withheldBy } from '@/lib/profile/health'
import type { Supply } from './supply'
import type { Unprofiled } from './unprofiled'

/** One thing that a capture leaves open, and how far below and above a price it could put the truth, in nanoseconds. */
export interface Doubt {
  kind: 'overhead' | 'neighbours' | 'producer' | 'links' | 'noise' | 'warmup' | 'thread' | 'process' | 'health'
  below: number
  above: number
  supply?: Supply
}

/** A price's notes are stored with its lever, and read in the terminal and on pages alike. */
export const UNTIMED_ROUND =
  "the profiler's own cost is estimated; the real length of a round (on the run's page, or `--round-ms`) would narrow it"

function producerDoubt({ producer, basis }: Supply, { trace }: Unprofiled): string {
  if (producer.kind !== 'workers') {
    const { name } = trace.tree.nodes[producer.lap]
    const what = producer.kind === 'queue' ? 'a queue' : 'a lock or a socket'
    return `\`${name}\` takes from ${what}, and the trace does not show what feeds it; a named range around that work would show it`
  }
  if (basis === 'hidden') {
    return 'the DataLoader kept up while profiled, but a faster loop might wait for it; `lapbook record` times its workers'
  }
  return basis === 'waits'
    ? "the DataLoader's rate is read from a few waits; `lapbook record` times its workers"
    : 'the DataLoader is close to being the limit; more workers would settle that'
}

function reasonFor({ kind, supply }: Doubt, program: Unprofiled): string {
  switch (kind) {
    case 'overhead':
      if (!program.told) return UNTIMED_ROUND
      return program.overhead.costs.frame > 0
        ? "the profiler's cost is not spread evenly over the laps; a trace without Python stacks would narrow it"
        : "the profiler's cost is not spread evenly over the laps; only a bench of the change would narrow it"
    case 'neighbours':
      return 'the work that stays can run at another speed once this changes; only a bench of the change would narrow it'
    case 'producer':
      return supply ? producerDoubt(supply, program) : ''
    case 'links':
      return 'some waits between streams or threads were inferred; a trace with CUDA sync events records those between streams'
    case 'noise':
      return 'the rounds differ from each other; a trace of more rounds would narrow it'
    case 'warmup':
      return `the first rounds are slower than the rest; leaving them out (--skip-rounds ${program.course.warmup}) would narrow it`
    case 'thread':
      return 'the trace does not say who waits for a thread that this changes; a named range around that wait would show it'
    case 'process':
      return 'one process ends sooner, but the run lasts until the slowest has; change them all to narrow it'
    case 'health':
      return `the trace is faulty, so record it again. ${withheldBy(program.profile.health, 'price')?.sentence.replace(/\.$/, '')}`
  }
}

/** What makes a range wide, and what would narrow it. */
export const describeDoubt = (doubt: Doubt, program: Unprofiled, isWidest = true): string =>
  `${isWidest ? 'The saving is a range mainly because' : 'Also,'} ${reasonFor(doubt, program)}.`
