import { mean } from 'simple-statistics'
import { plural } from '@/lib/core/format'
import { ARMS, WALL, type ArmName, type Design } from './design'
import type { Sample } from './samples'

const NAMES_SHOWN = 3

const timedOf = (samples: readonly Sample[], arm: ArmName): Sample[] =>
  samples.filter((sample) => sample.arm === arm && !sample.warmUp)

function describeArm(samples: readonly Sample[], arm: ArmName): string | undefined {
  const timed = timedOf(samples, arm)
  const leaving = timed.filter(({ killed }) => killed)
  if (leaving.length === 0) return undefined
  const names = [...new Set(leaving.flatMap(({ killed }) => killed ?? []))].slice(0, NAMES_SHOWN)
  return `${arm} left ${names.map((name) => `\`${name}\``).join(', ')} running in ${leaving.length} of ${plural(timed.length, 'sample')}`
}

/** What the verdict must add when a command ended before the processes that it started. */
export function describeLeftRunning(samples: readonly Sample[]): string | undefined {
  const parts = ARMS.flatMap((arm) => describeArm(samples, arm) ?? [])
  return parts.length > 0 ? `Work was killed unfinished, and is not in the time: ${parts.join(', and ')}.` : undefined
}

/**
 * Both arms may leave a server behind. An arm that usually leaves more than the other has not done the same work on the
 * clock, so only its being the slower one still holds.
 */
export function unequalWork(design: Design, samples: readonly Sample[], slower?: ArmName): string | undefined {
  if (design.metric.name !== WALL) return undefined
  const [before, after] = ARMS.map((arm) => mean(timedOf(samples, arm).map(({ killed }) => killed?.length ?? 0)))
  const arm = after > before ? 'after' : 'before'
  if (Math.abs(after - before) <= 0.5 || arm === slower) return undefined
  const advice = 'End its command with `wait`, or have it stop what it starts'
  return `Before and after did not do the same work on the clock: ${describeArm(samples, arm)}, which had to be killed. ${advice}`
}
