import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { explain } from '@/lib/explain/explain'
import { Pricer } from '@/lib/explain/replay/pricer'
import { runLoop } from '@/lib/explain/testing/profiled-loop'
import { repeated, sketch } from '@/lib/explain/testing/sketch'
import { recordingSchema } from '@/lib/profile/recording'
import { SpanKind } from '@/lib/profile/span-table'
import { price } from './price'
import { priceList } from './price-list'

const phase = (count, hostUs, kernelUs) => ({ count, hostUs, kernelUs })
const realMs = (plan) => runLoop({ ...plan, rounds: 1, profilerUs: 0 }).roundMs
const without = (plan, name) => ({ ...plan, phases: { ...plan.phases, [name]: phase(0, 0, 0) } })
const reallySaves = (plan, name) => realMs(plan) - realMs(without(plan, name))
const kinds = ({ findings }) => findings.map(({ kind }) => kind)

describe("the profiler's cost", () => {
  const plan = { rounds: 6, phases: { forward: phase(60, 10, 2), update: phase(30, 5, 2) } }

  test.each([0.8, 2, 4])('of %d µs an operator is read from the capture, and a real round fixes it', (profilerUs) => {
    const { profile, roundMs } = runLoop({ ...plan, profilerUs })
    const [real, saves] = [realMs(plan), reallySaves(plan, 'update')]
    const estimated = price(profile, ['both:update=0']).rounds
    expect(Math.abs(estimated.roundMs - real)).toBeLessThan((roundMs - real) * 0.4)
    expect(estimated.lowMs).toBeLessThan(saves)
    expect(estimated.highMs).toBeGreaterThan(saves)

    const told = price(profile, ['both:update=0'], { roundMs: real }).rounds
    expect(told.roundMs).toBe(real)
    expect(Math.abs(told.savedMs - saves)).toBeLessThan(real * 0.02)
    expect(told.highMs - told.lowMs).toBeLessThan(estimated.highMs - estimated.lowMs)
  })

  test('does not make a loop that the device bounds look bound by launches', () => {
    const bound = { rounds: 6, phases: { forward: phase(200, 6, 14) } }
    const { profile, roundMs } = runLoop({ ...bound, profilerUs: 4 })
    const explanation = explain(profile)
    expect(explanation.device.busyMs).toBeLessThan(explanation.wallMs * 0.7)
    expect(kinds(explanation)).toEqual(['misattributed-wait'])
    expect(explanation.wallMs).toBeCloseTo(6 * roundMs, 1)
    expect(explanation.unprofiled).toMatchObject({ basis: 'estimated', roundMs: expect.closeTo(realMs(bound), 0.5) })
    expect(price(profile, ['host:forward=0']).rounds.savedMs).toBeLessThan(0.05)
  })

  test("leaves a finding's evidence on the recorded timeline", () => {
    const { profile } = runLoop({ ...plan, profilerUs: 4 })
    const { rows, startNs, endNs } = explain(profile).findings.find(({ kind }) => kind === 'idle-device').evidence
    const { start, duration } = profile.spans
    expect([startNs, endNs]).toEqual([start[rows[0]], start[rows[0]] + duration[rows[0]]])
  })

  test('the range says what makes it wide, and a round of some other loop is questioned', () => {
    const { profile } = runLoop({ ...plan, profilerUs: 4 })
    expect(price(profile, ['both:forward=0']).notes[0]).toMatch(/profiler's own cost.*--round-ms/)
    const { notes, replayedMs } = price(profile, ['both:forward=0'], { roundMs: 50 })
    expect(notes.join()).toMatch(/same loop/)
    expect(replayedMs).toBeCloseTo(300, -1)
    expect(() => price(sketch('work 0..1'), [], { roundMs: 1 })).toThrow(/no lap that repeats/)
  })
})

describe('a loader', () => {
  const phases = { forward: phase(10, 2000, 100), update: phase(10, 1000, 100) }
  const fed = (workers, everyUs, rounds = 12) => ({ rounds, phases, loader: { workers, batchUs: workers * everyUs } })

  test('is listed with the wait that the profiler hides, so it saves no more than it takes', () => {
    const plan = { rounds: 12, phases: { forward: phase(200, 20, 1) }, loader: { workers: 2, batchUs: 20_000 } }
    const { profile } = runLoop({ ...plan, profilerUs: 4 })
    const explanation = explain(profile)
    const [first] = priceList(profile, explanation)
    expect(first.savedMs).toBeGreaterThan(explanation.laps.find(({ id }) => id === first.lap).totalMs)
    expect(first.lengthMs).toBeGreaterThan(first.savedMs * 0.999)
  })

  test.each([1, 2, 3, 4, 8])('with %d slow workers is the limit, and its wait is a wait', (workers) => {
    const plan = fed(workers, 50_000)
    const { profile } = runLoop(plan)
    const saves = (scale) => price(profile, [scale]).rounds.savedMs
    const slack = workers > 4 ? 2.5 : 0.5
    expect(saves('both:update=0')).toBeLessThan(0.5)
    expect(Math.abs(saves('both:data=0') - 20)).toBeLessThan(slack)
    expect(Math.abs(saves('host:data=0.8') - 10)).toBeLessThan(slack)
    expect(Math.abs(saves('host:forward=3') + 20)).toBeLessThan(slack)

    const explanation = explain(profile)
    const { waitMs, workMs } = explanation.laps.find(({ path }) => path.at(-1) === 'data').inclusive
    expect(workMs).toBeLessThan(waitMs / 20)
    expect(explanation.conclusion).toMatch(/waits .* for the DataLoader's workers/)
    expect(price(profile, []).criticalPath.before.rows.map(({ side }) => side)).toContain('wait')
  })

  test('that kept up may be the limit of a faster loop, and the range says so', () => {
    const plan = fed(4, 27_000)
    const { rounds, notes } = price(runLoop(plan).profile, ['both:update=0'])
    expect(reallySaves(plan, 'update')).toBeCloseTo(3, 0)
    expect(rounds.lowMs).toBeLessThan(3)
    expect(notes[0]).toMatch(/DataLoader kept up/)
  })

  test("that the profiler hid is found by a round's real length", () => {
    const plan = { rounds: 6, phases: { update: phase(300, 10, 2) }, loader: { workers: 2, batchUs: 14_000 } }
    const { profile } = runLoop({ ...plan, profilerUs: 4 })
    expect(kinds(explain(profile))).not.toContain('producer-wait')
    expect(kinds(explain(profile, { roundMs: realMs(plan) }))).toContain('producer-wait')
    expect(price(profile, ['both:update=0'], { roundMs: realMs(plan) }).rounds.savedMs).toBeLessThan(0.1)
  })

  test('with a hiccup may still be the limit of a faster loop', () => {
    const next = 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__'
    const round = (at) =>
      `step ${at}..${at + 50}\n${next} ${at}..${at + (at % 250 ? 0.1 : 2.5)}\nwork ${at + 3}..${at + 50}`
    const profile = sketch([0, 50, 100, 150, 200, 250, 300].map(round).join('\n'))
    expect(price(profile, ['host:work=0.5']).rounds).toMatchObject({ savedMs: 23.5, lowMs: expect.closeTo(0, 0) })
  })

  test('that was recorded needs no guess', () => {
    const plan = fed(4, 27_000)
    const roundMs = realMs(plan)
    const loaders = [{ workers: 4, batchMs: 108, waitMs: 0.05, pinMemory: true, persistent: false }]
    const timed = { roundMs, samplesMs: [], profiledRounds: 12, profiledRoundMs: roundMs }
    const recording = recordingSchema.parse({ framework: 'pytorch', loop: 'training', ...timed, loaders })
    const { rounds } = price({ ...runLoop(plan).profile, recording }, ['both:update=0'])
    expect(rounds.savedMs).toBeCloseTo(reallySaves(plan, 'update'), 0)
  })

  test('is priced with other workers, or with its first', () => {
    const withWorkers = (plan, workers) => new Pricer(runLoop(plan).profile).savedMs([{ type: 'loader', workers }])
    expect(withWorkers(fed(2, 80_000), 4)).toBeCloseTo(40, 0)
    expect(withWorkers(fed(2, 80_000), 12)).toBeCloseTo(50, 0)
    const name = 'enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__'
    const inline = { rounds: 6, phases, loader: { workers: 0, batchUs: 80_000, name } }
    expect(withWorkers(inline, 2)).toBeCloseTo(70, 0)
    expect(price(runLoop(inline).profile, ['both:update=0']).rounds.savedMs).toBeCloseTo(10, 0)
  })

  test('whose workers start again at each epoch is not the limit for that', () => {
    const next = 'enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__'
    const round = (at) => `${next} ${at}..${at + 0.1}\nstep ${at + 1}..${at + 10}\nwork ${at + 1}..${at + 10}`
    const epoch = [`${next} 0..1\n${next} 2..50\nstep 51..60\nwork 51..60`, ...[60, 70, 80, 90].map(round)].join('\n')
    const { savedMs } = price(sketch(repeated(4, 100, epoch)), ['host:work=0'])
    expect(savedMs).toBeCloseTo(180, 0)
  })
})

test('a queue is taken for a producer and a socket for an answer, and the range allows the other', () => {
  const loop = (frame) => sketch(repeated(6, 10, `step 0..10\nfetch 0..4\n${frame} 0..4\nwork 4..10`))
  const [queue, socket] = ['queue.py(171): get', '<built-in method recv_into of _socket.socket object>'].map(loop)
  expect(price(queue, ['host:work=0.5']).rounds).toMatchObject({ savedMs: 0, highMs: expect.closeTo(3, 0) })
  expect(price(socket, ['host:work=0.5']).rounds).toMatchObject({ savedMs: 3, lowMs: expect.closeTo(0, 0) })
  for (const profile of [queue, socket]) {
    expect(explain(profile).laps.find(({ path }) => path.at(-1) === 'fetch')).toMatchObject({ waitMs: 24, workMs: 0 })
    expect(price(profile, ['wait:fetch=0']).rounds.savedMs).toBeCloseTo(4)
  }
})

test('any rows can be changed, and a few rounds stand for a long run', () => {
  const { profile } = runLoop({ rounds: 40, phases: { forward: phase(10, 100, 300) } })
  const rowsOf = (kind) => [...profile.spans.kind.keys()].filter((row) => profile.spans.kind[row] === kind)
  const [kernels, syncs] = [rowsOf(SpanKind.Kernel), rowsOf(SpanKind.DeviceSync)]
  for (const pricer of [new Pricer(profile), new Pricer(profile, { maxSpans: 300 })]) {
    expect(pricer.savedMs([{ type: 'device', rows: kernels, factor: () => 0.5 }])).toBeCloseTo(1.5, 1)
    expect(pricer.savedMs([{ type: 'add', rows: kernels, time: 100e3 }])).toBeCloseTo(-1, 1)
    expect(pricer.savedMs([{ type: 'add', rows: syncs, time: 3e6 }])).toBeCloseTo(-0.9, 1)
    expect(pricer.quote([{ type: 'unblock', rows: syncs }]).savedMs).toBeCloseTo(0.1, 1)
  }
  expect(new Pricer(profile, { maxSpans: 300 }).rounds).toBeLessThan(8)
})

test("a saving's total, its figure a round and its range agree", () => {
  const phases = fc.record({ count: fc.integer({ min: 1, max: 12 }), hostUs: fc.nat(900), kernelUs: fc.nat(900) })
  const plans = fc.record({
    rounds: fc.integer({ min: 3, max: 8 }),
    phases: fc.record({ forward: phases, update: phases }),
    profilerUs: fc.constantFrom(0, 1, 4),
    loader: fc.option(fc.record({ workers: fc.integer({ min: 1, max: 6 }), batchUs: fc.nat(60_000) }), {
      nil: undefined,
    }),
  })
  const scales = fc.tuple(
    fc.constantFrom('host', 'device', 'both'),
    fc.constantFrom('forward', 'update', 'step'),
    fc.constantFrom(0, 0.5),
  )
  const property = fc.property(
    plans,
    scales,
    fc.nat(2),
    fc.boolean(),
    (plan, [side, lap, factor], skipRounds, isTold) => {
      const options = { skipRounds, roundMs: isTold ? realMs(plan) : undefined }
      const whole = price(runLoop(plan).profile, [`${side}:${lap}=${factor}`], options)
      const { lowMs, savedMs, highMs, replayedMs, rounds } = whole
      expect(rounds.count).toBe(plan.rounds - skipRounds)
      for (const key of ['lowMs', 'savedMs', 'highMs']) expect(rounds[key] * rounds.count).toBeCloseTo(whole[key], 9)
      expect([lowMs, savedMs, highMs]).toEqual([lowMs, savedMs, highMs].toSorted((a, b) => a - b))
      expect(lowMs).toBeGreaterThan(-0.01)
      expect(highMs).toBeLessThanOrEqual(replayedMs + 1e-9)
    },
  )
  fc.assert(property, { seed: 14, numRuns: 100 })
})

test('a range does not reach far past the work that goes', () => {
  const profile = sketch('[main]\nprepare 0..2\n[other]\ntask 0..132')
  const { highMs, removedMs } = price(profile, ['host:task=0', 'host:prepare=0'])
  expect(highMs).toBeLessThanOrEqual(removedMs * 1.05)
})

test('a kernel is priced alone, though others have its short name', () => {
  const profile = sketch(`work 0..10
    cudaLaunchKernel 0..0.01 -> s1 fill<int> 0.01..2
    cudaLaunchKernel 0.01..0.02 -> s1 fill<float> 2..10
    cudaDeviceSynchronize 0.02..10`)
  const saves = (name) => price(profile, [`device:${name}=0`]).savedMs
  expect(explain(profile).kernels.map(({ scaleName }) => Math.round(saves(scaleName)))).toEqual([8, 2])
  expect(saves('fill')).toBeCloseTo(10, 0)
})
