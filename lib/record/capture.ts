// Turns what a profiler wrote between the hooks' marks into a trace of whole rounds, cut into phases.
import { median } from 'simple-statistics'
import * as z from 'zod'
import { largest, sumOf } from '@/lib/core/collections'
import { isHostCollective } from '@/lib/profile/importers/collective-names'
import { PHASES, RECORDING_KEY, recordingSchema, sourceLineSchema, type Recording } from '@/lib/profile/recording'
import {
  betweenMarks,
  phasesOf,
  timersOf,
  unprofiledMs,
  type Interval,
  type Mark,
  type Stretch,
  type Work,
} from './phases'

/** What the hooks write beside a trace. */
export const factsSchema = z.object({
  recording: recordingSchema,
  betweenMs: z.record(z.string(), z.number()),
  lines: z.record(z.string(), sourceLineSchema.nullable()),
})
export type Facts = z.output<typeof factsSchema>

export interface RawEvent {
  ph?: string
  cat?: string
  name: string
  pid?: unknown
  tid?: unknown
  ts: number
  dur: number
  args?: Record<string, unknown>
}

export interface RawTrace {
  traceEvents: RawEvent[]
}

const MARK = 'lapbook '
const DRAIN = 'cudaDeviceSynchronize'
/** As a share of a round. */
const SHORT_DRAIN = 0.05
const STALL = { leastUs: 250_000, times: 4, roundsLeft: 3 }
const MODULE = /^lapbook-module:([^:]*):(.*)$/
const READS = new Set(['aten::item', 'aten::_local_scalar_dense', 'aten::is_nonzero'])
const GATHERS = /^aten::(rand|index|slice|select|narrow|stack|cat$|lift_fresh)/
/** PyTorch opens these around what a phase already names, and each would leave the rest of that phase in no lap. */
const NEEDLESS_RANGE = /^(Optimizer\.zero_grad#|## Call CompiledFxGraph|(Distributed)?DataParallel\.forward$)/
const isRange = ({ cat }: RawEvent): boolean => cat === 'user_annotation'
const isPyTorchRange = ({ name }: RawEvent): boolean => /^(Optimizer\.|enumerate\(DataLoader\))/.test(name)
const endOf = ({ ts, dur }: RawEvent): number => ts + dur
const byStart = (a: RawEvent, b: RawEvent): number => a.ts - b.ts || b.dur - a.dur
const toNanosecond = (us: number): number => Math.round(us * 1000) / 1000

function place(event: RawEvent, start: number, end: number): RawEvent {
  return Object.assign(event, { ts: toNanosecond(start), dur: toNanosecond(end - start) })
}

/** The marks of each whole round. A round's last is the next one's first. */
function roundsOf(marks: Mark[]): Mark[][] {
  const rounds: Mark[][] = [[]]
  for (const mark of marks.slice(marks.findLastIndex(({ label }) => label === 'begin'))) {
    rounds[rounds.length - 1].push(mark)
    if (mark.label === 'round') rounds.push([mark])
    if (mark.label === 'begin') mark.label = 'round'
  }
  return rounds.slice(0, -1)
}

const lengthOf = (marks: Mark[]): number => marks[marks.length - 1].at - marks[0].at

/** The longest run of rounds with no checkpoint or compilation in it, which the timed rounds leave out as well. */
function withoutStalls(rounds: Mark[][], { samplesMs }: Recording): Mark[][] {
  const usual = Math.max(median(rounds.map(lengthOf)), ...samplesMs.map((ms) => ms * 1000))
  const runs: Mark[][][] = [[]]
  for (const round of rounds) {
    if (lengthOf(round) > Math.max(STALL.leastUs, STALL.times * usual)) runs.push([])
    else runs[runs.length - 1].push(round)
  }
  const longest = largest(runs, ({ length }) => length) ?? []
  return longest.length >= STALL.roundsLeft ? longest : rounds
}

/** The hooks notice a round at its first batch or model. A range of the user's that opened just before is part of it. */
function startRoundsWithRanges(rounds: Mark[][], ranges: RawEvent[]): void {
  for (const marks of rounds) {
    const boundary = marks[marks.length - 1]
    const closed = marks.findLast(({ label }) => label.startsWith('-'))?.at ?? Infinity
    const opened = ranges.find((range) => range.ts > closed && range.ts < boundary.at && endOf(range) > boundary.at)
    if (opened) boundary.at = opened.ts
  }
}

/**
 * The first round starts with the same range as the next, or it would lack what comes before its model. Gives the
 * hooks' own wait for the device, which then lies inside it. After a long one the round stays as it is.
 */
function completeFirstRound(marks: Mark[], ranges: RawEvent[], own: RawEvent[]): RawEvent[] {
  const [first, next] = [marks[0], marks[marks.length - 1]]
  const name = ranges.find(({ ts }) => ts === next.at)?.name
  const opened = ranges.findLast((range) => range.name === name && range.ts < first.at && endOf(range) > first.at)
  if (!opened) return []
  const drain = own.filter((event) => event.name === DRAIN && event.ts > opened.ts && event.ts < first.at).slice(-1)
  if (drain.some(({ dur }) => dur > (next.at - first.at) * SHORT_DRAIN)) return []
  first.at = opened.ts
  return drain
}

/** Keeps the host's events of the rounds, and the device's work that they queued. */
function crop(events: RawEvent[], { start, end }: Interval): RawEvent[] {
  const isOnDevice = ({ cat = '' }: RawEvent): boolean => /^(kernel|gpu_mem|cuda_sync)/.test(cat)
  const isInside = (event: RawEvent): boolean => event.ts >= start && event.ts < end
  const calls = new Set(
    events.filter((event) => !isOnDevice(event) && isInside(event)).map(({ args }) => args?.correlation),
  )
  return events.filter((event) => {
    if (isOnDevice(event)) return event.args?.correlation ? calls.has(event.args.correlation) : isInside(event)
    if (!isRange(event)) return isInside(event)
    // gloo may close a collective's range well after the round that asked for it has ended.
    if (isHostCollective(event.name) && event.ts < start) return false
    const [from, to] = [Math.max(start, event.ts), Math.min(end, endOf(event))]
    return from < to && place(event, from, to)
  })
}

/** The outermost operators and calls of the loop's thread, and which of them upload a tensor or read one. */
function workOf(own: RawEvent[], all: RawEvent[]): Work[] {
  const copies = new Map(
    all.filter(({ cat }) => cat === 'gpu_memcpy').map(({ args, name }) => [args?.correlation, name]),
  )
  const work: Work[] = []
  for (const event of own) {
    if (!/^(cpu_op|cuda_runtime|cuda_driver)$/.test(event.cat ?? '') || MODULE.test(event.name)) continue
    const isOutermost = event.ts >= (work.at(-1)?.end ?? -Infinity)
    if (isOutermost) work.push({ start: event.ts, end: endOf(event), gathers: GATHERS.test(event.name) })
    const copy = event.args?.correlation ? copies.get(event.args.correlation) : undefined
    const isRead = isOutermost && (READS.has(event.name) || event.name.endsWith('Synchronize'))
    work[work.length - 1].does ??= copy?.includes('HtoD')
      ? 'upload'
      : isRead || copy?.includes('DtoH')
        ? 'read'
        : undefined
  }
  return work
}

/** Laps nest, so a phase is cut wherever a range that it does not hold opens or closes. */
function cutAtRanges(stretch: Stretch, ranges: RawEvent[], work: Work[]): Stretch[] {
  const isInside = (at: number): boolean => at > stretch.start && at < stretch.end
  const crossing = ranges.filter((range) => range.ts < stretch.start || endOf(range) > stretch.end)
  const edges = crossing.flatMap((range) => [range.ts, endOf(range)]).filter(isInside)
  if (edges.length === 0) return [stretch]
  const points = [stretch.start, ...edges.sort((a, b) => a - b), stretch.end]
  const pieces = points.slice(1).map((end, index) => ({ phase: stretch.phase, start: points[index], end }))
  const longest = Math.max(...pieces.map(({ start, end }) => end - start))
  // The sliver between a range's edge and its first operator would only clutter the laps.
  return pieces.filter(
    ({ start, end }) => end - start > longest / 10 || work.some((one) => one.start >= start && one.start < end),
  )
}

/** Under Lightning a step's range holds the whole closure, which is not the optimizer's time. */
function trimClosures(ranges: RawEvent[], marks: Mark[]): void {
  for (const range of ranges.filter(({ name }) => name.startsWith('Optimizer.step'))) {
    const last = marks.findLast(({ label, at }) => label.startsWith('-') && at > range.ts && at < endOf(range))
    if (last) place(range, last.at, endOf(range))
  }
}

/** A module's range becomes the two frames that `with_stack` would have given: its caller's line, and the module. */
function asFrames(event: RawEvent): RawEvent[] {
  const [, module, line] = MODULE.exec(event.name) ?? []
  if (!module) return [event]
  const frame = { ...event, cat: 'python_function', args: undefined }
  return [...(line ? [{ ...frame, name: `${line}: ${module}` }] : []), { ...frame, name: `nn.Module: ${module}` }]
}

function phaseFacts({ recording, lines }: Facts, hostMs: Map<string, number>): Recording['phases'] {
  const first = { upload: recording.uploads, logging: recording.syncs.filter(({ phase }) => phase === 'logging') }
  return PHASES.filter((name) => hostMs.has(name)).map((name) => ({
    name,
    hostMs: hostMs.get(name),
    where: name === 'upload' || name === 'logging' ? first[name].at(0)?.where : lines[name],
  }))
}

/** Changes the events that it is given. */
export function finishCapture({ traceEvents, ...header }: RawTrace, facts: Facts): RawTrace {
  const timed = traceEvents.filter(({ ph, cat }) => ph === 'X' && cat !== 'gpu_user_annotation' && cat !== 'Trace')
  const marked = timed.filter(({ name }) => name.startsWith(MARK)).sort(byStart)
  const marks = marked.map(({ name, ts }) => ({ label: name.slice(MARK.length), at: ts }))
  const profiled = roundsOf(marks)
  if (profiled.length === 0) throw new Error("The profiler's trace holds none of the rounds.")
  const rounds = withoutStalls(profiled, facts.recording)
  const { pid, tid } = marked[0]
  const isOwn = (event: RawEvent): boolean => event.pid === pid && event.tid === tid
  const rangesOf = (events: RawEvent[]): RawEvent[] => events.filter((event) => isOwn(event) && isRange(event))
  const events = timed.filter(({ name }) => !name.startsWith(MARK) && !NEEDLESS_RANGE.test(name)).sort(byStart)
  // The hooks timed their marks where they were made, not where rounds are then taken to start.
  const between = betweenMarks(rounds)
  const usersRanges = rangesOf(events).filter((range) => !isPyTorchRange(range))
  startRoundsWithRanges(rounds, usersRanges)
  const drain = completeFirstRound(rounds[0], usersRanges, events.filter(isOwn))
  const bounds = rounds.map((round) => ({ start: round[0].at, end: round[round.length - 1].at }))
  const kept = crop(
    events.filter((event) => !drain.includes(event)),
    { start: bounds[0].start, end: bounds[bounds.length - 1].end },
  )
  const ranges = rangesOf(kept)
  trimClosures(ranges, marks)

  const isPyTorch = facts.recording.framework === 'pytorch'
  const lap = (name: string, { start, end }: Interval): RawEvent =>
    place({ ph: 'X', cat: isPyTorch ? 'user_annotation' : undefined, name, pid, tid, ts: 0, dur: 0 }, start, end)
  const work = workOf(kept.filter(isOwn), kept)
  const cut = rounds.map((marks, index) => {
    const own = work.filter(({ start }) => start >= bounds[index].start && start < bounds[index].end)
    return { own, stretches: isPyTorch ? phasesOf(marks, own) : [] }
  })
  const laps = cut.flatMap(({ stretches, own }, index) => [
    lap(`ProfilerStep#${index}`, bounds[index]),
    ...stretches.flatMap((stretch) => cutAtRanges(stretch, ranges, own)).map((piece) => lap(piece.phase, piece)),
  ])
  const hostMs = unprofiledMs(
    between,
    cut.flatMap(({ stretches }) => stretches),
    facts.betweenMs,
  )
  const timers = isPyTorch ? timersOf(between, facts.betweenMs, bounds) : undefined
  const left = { profiledRounds: rounds.length, profiledRoundMs: sumOf(rounds, lengthOf) / rounds.length / 1000 }
  const recording = {
    ...facts.recording,
    ...(rounds.length < profiled.length && left),
    phases: phaseFacts(facts, hostMs),
    timers,
  }
  const metadata = traceEvents.filter(({ ph }) => ph === 'M')
  // The trace's name is the path of a file that is gone.
  const described = { ...header, traceName: undefined, [RECORDING_KEY]: recording }
  return { ...described, traceEvents: [...metadata, ...laps, ...kept.flatMap(asFrames)] }
}
