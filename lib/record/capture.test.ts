import { expect, test } from 'vitest'
import { factsSchema, finishCapture } from './capture'

const host = (cat, name, ts, dur, args = {}) => ({ ph: 'X', cat, name, pid: 1, tid: 1, ts, dur, args })
const mark = (label, ts) => host('cpu_op', `lapbook ${label}`, ts, 0)
const call = (phase, start, end) => [mark(`+${phase}`, start), mark(`-${phase}`, end)]
/** An operator, its runtime call, and the device's work 500 µs later. */
const queued = (operator, cat, name, ts, dur) => [
  host('cpu_op', operator, ts, dur),
  host('cuda_runtime', 'cudaCall', ts + 1, 1, { correlation: ts + 1000 }),
  { ...host(cat, name, ts + 500, 5, { correlation: ts + 1000 }), pid: 0, tid: 7 },
]
const upload = (ts) => queued('aten::to', 'gpu_memcpy', 'Memcpy HtoD (Pageable -> Device)', ts, 5)
const read = (ts) => queued('aten::item', 'gpu_memcpy', 'Memcpy DtoH (Device -> Pinned)', ts, 5)

function finish(events, betweenMs = {}) {
  const recording = {
    framework: 'pytorch',
    loop: 'training',
    roundMs: 1,
    samplesMs: [],
    profiledRounds: 1,
    profiledRoundMs: 1,
  }
  const facts = factsSchema.parse({ recording, betweenMs, lines: {} })
  const trace = finishCapture({ traceEvents: [mark('begin', 0), ...events, mark('round', 100)] }, facts)
  const named = (pattern) =>
    trace.traceEvents.filter(({ cat }) => pattern.test(cat)).map(({ name, ts, dur }) => `${name} ${ts}-${ts + dur}`)
  return { trace, laps: named(/user_annotation/).slice(1), device: named(/kernel|gpu_/), frames: named(/python/) }
}

test('uploads and reads stand out between the calls, and a loss and clipping join their phases', () => {
  const { laps } = finish([
    ...call('data', 0, 10),
    ...upload(12),
    ...upload(18),
    ...call('forward', 25, 40),
    ...call('backward', 45, 60),
    ...call('optimizer', 70, 80),
    ...read(85),
  ])
  expect(laps).toEqual([
    'data 0-12',
    'upload 12-23',
    'forward 23-45',
    'backward 45-60',
    'optimizer 60-80',
    'logging 80-100',
  ])
})

test('an update and a batch that are written by hand have their phases too', () => {
  const { laps } = finish([
    ...call('forward', 0, 20),
    ...call('backward', 25, 50),
    ...read(70),
    host('cpu_op', 'aten::slice', 90, 2),
  ])
  expect(laps).toEqual(['forward 0-25', 'backward 25-50', 'optimizer 50-70', 'logging 70-75', 'data 75-100'])
})

test("a closure's passes are not the optimizer's time", () => {
  const step = host('user_annotation', 'Optimizer.step#Adam.step', 11, 78)
  const { laps } = finish([
    ...call('data', 0, 10),
    ...call('optimizer', 10.5, 90),
    step,
    ...call('forward', 15, 40),
    ...call('backward', 45, 70),
  ])
  expect(laps).toEqual([
    'data 0-10',
    'forward 10-45',
    'backward 45-70',
    'optimizer 70-90',
    'logging 90-100',
    'Optimizer.step#Adam.step 70-89',
  ])
})

test("device work stays with the rounds that queued it, however late it runs, and a module's range becomes frames", () => {
  const kernels = [-300, 50, 120].flatMap((ts) => queued('aten::mm', 'kernel', `gemm${ts}`, ts, 5))
  const { device, frames } = finish([
    ...call('forward', 0, 90),
    host('cpu_op', 'lapbook-module:Net_0:train.py(7)', 1, 88),
    ...kernels,
  ])
  expect(device).toEqual(['gemm50 550-555'])
  expect(frames).toEqual(['train.py(7): Net_0 1-89', 'nn.Module: Net_0 1-89'])
})

test("a phase's unprofiled time is that between the same marks, shared out as under the profiler", () => {
  const between = { 'round +forward': 0, '+forward -forward': 2, '-forward round': 4 }
  const { trace } = finish([...call('forward', 0, 60), ...read(70)], between)
  expect(trace.lapbook_recording.phases).toMatchObject([
    { name: 'forward', hostMs: 3 },
    { name: 'logging', hostMs: 3 },
  ])
})

/** Rounds that the hooks notice at the model, 40 µs after the user's range has opened. */
function finishRounds(starts, betweenMs = {}) {
  const events = starts.flatMap((at, index) => [
    host('user_annotation', 'tick', at, (starts[index + 1] ?? at + 100) - at - 1),
    mark(index === 0 ? 'begin' : 'round', at + 40),
    ...call('forward', at + 41, at + 80),
    ...upload(at + 30),
  ])
  const timed = { roundMs: 0.1, samplesMs: [0.1], profiledRounds: starts.length - 1, profiledRoundMs: 1 }
  const recording = { framework: 'pytorch', loop: 'inference', ...timed }
  const drain = host('cuda_runtime', 'cudaDeviceSynchronize', starts[0] + 37, 2)
  return finishCapture({ traceEvents: [...events, drain] }, factsSchema.parse({ recording, betweenMs, lines: {} }))
}

test("rounds start with the user's range, the first too, and are timed where the hooks marked them", () => {
  const { traceEvents, lapbook_recording } = finishRounds([1000, 1100, 1200], { '-forward round': 6 })
  expect(traceEvents.filter(({ name }) => /^ProfilerStep|Synchronize/.test(name))).toMatchObject([
    { ts: 1000, dur: 100 },
    { ts: 1100, dur: 100 },
  ])
  expect(lapbook_recording.timers).toEqual([{ meanMs: 6, stretchesUs: [[80, 140]] }])
  expect(lapbook_recording.phases.find(({ name }) => name === 'upload').hostMs).toBeCloseTo(0.5)
})

test('a checkpoint among the profiled rounds is left out', () => {
  const { lapbook_recording } = finishRounds([0, 100, 900_000, 900_100, 900_200, 900_300])
  expect(lapbook_recording).toMatchObject({ profiledRounds: 3, profiledRoundMs: 0.1 })
})

test('a collective of the round before is left out, though its range closes late', () => {
  const reduce = (ts, dur) => ({ ...host('user_annotation', 'gloo:all_reduce', ts, dur), tid: 2 })
  const { laps } = finish([reduce(-20, 30), ...call('backward', 0, 90), reduce(70, 50)])
  expect(laps.filter((lap) => lap.startsWith('gloo'))).toEqual(['gloo:all_reduce 70-100'])
})
