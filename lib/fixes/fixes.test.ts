import { expect, test } from 'vitest'
import { repeated, sketch } from '@/lib/explain/testing/sketch'
import { recordingSchema } from '@/lib/profile/recording'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import { scratchHome } from '@/lib/testing/scratch-home'
import { findFixes } from './find-fixes'

scratchHome()

const [SGEMM, BF16] = ['sm80_xmma_gemm_f32f32_f32f32_f32', 'nvjet_sm90_tst_128x128']

/** Six rounds of a program, by the id of each fix. */
function fixesOf(roundMs, round, { gpu = 'NVIDIA H100 80GB HBM3', recording } = {}) {
  const profile = sketch(repeated(6, roundMs, `step 0..${roundMs}\n${round}`))
  const recorded = recording && { framework: 'pytorch', loop: 'training', roundMs, samplesMs: [], ...recording }
  const { fixes } = findFixes({
    ...profile,
    machine: { gpus: [gpu] },
    recording: recorded && recordingSchema.parse({ ...recorded, profiledRounds: 6, profiledRoundMs: roundMs }),
  })
  for (const { lowMs, savedMs, highMs } of fixes) expect([lowMs <= savedMs, savedMs <= highMs]).toEqual([true, true])
  expect(fixes).toEqual(fixes.toSorted((a, b) => b.savedMs - a.savedMs))
  return Object.fromEntries(fixes.map((fix) => [fix.id, fix]))
}

const ms = (time) => time.toFixed(4)
const op = (name, at, kernel, from, to) =>
  `aten::${name} ${ms(at)}..${ms(at + 0.02)}\ncudaLaunchKernel ${ms(at + 0.01)}..${ms(at + 0.015)} -> s1 ${kernel} ${ms(from)}..${ms(to)}`
const read = (at, until) => `aten::item ${at}..${until}
  cudaMemcpyAsync ${at}..${ms(at + 0.005)} -> s1 d2h ${ms(until - 0.02)}..${ms(until - 0.015)} 4B pinned
  cudaStreamSynchronize ${ms(at + 0.006)}..${ms(until - 0.005)}`
/** A round that is one long kernel. */
const oneKernel = (kernel, name = 'mm') => `${op(name, 0, kernel, 0.02, 9.9)}\n${read(0.1, 9.95)}`
const BACKWARD = 'autograd::engine::evaluate_function:MmBackward0 0.05..0.06'

test('a lower precision is advised where it is off, and the card has it', () => {
  const fixes = fixesOf(10, oneKernel(SGEMM))
  expect(Object.keys(fixes)).toEqual(['mixed-precision', 'tf32'])
  expect(fixes.tf32).toMatchObject({ changesNumerics: true, savedMs: expect.closeTo(7.7, 0) })
  expect(Object.keys(fixesOf(10, oneKernel('sm90_xmma_gemm_f32f32_tf32f32_f32')))).toEqual(['mixed-precision'])
  expect(fixesOf(10, oneKernel(BF16))).toEqual({})
  expect(
    fixesOf(10, oneKernel(SGEMM), { recording: { settings: { matmulTf32: true, autocast: 'bfloat16' } } }),
  ).toEqual({})
  const onVolta = fixesOf(10, oneKernel('volta_sgemm_128x64_nn'), { gpu: 'Tesla V100-SXM2-16GB' })
  expect(Object.values(onVolta).map(({ title }) => title)).toEqual(['Run the model in float16'])
})

test('an unaligned product is padded, and a transposed picture is stored with channels last', () => {
  expect(Object.keys(fixesOf(10, oneKernel('cutlass_75_tensorop_bf16_s1688gemm_bf16_tn_align1')))).toEqual([
    'align-shapes',
  ])
  const convolution = `aten::convolution 0..0.04
    cudaLaunchKernel 0.01..0.015 -> s1 nchwToNhwcKernel 0.02..2.02
    cudaLaunchKernel 0.02..0.025 -> s1 sm90_xmma_fprop_bf16 2.02..9.9
    ${read(0.1, 9.95)}`
  expect(fixesOf(10, convolution)['channels-last'].savedMs).toBeCloseTo(2, 1)
})

test('a program whose launches set the pace gets a graph, and no faster kernels', () => {
  const layer = `${op('mm', 0, SGEMM, 0.02, 0.028)}\n${op('relu', 0.025, 'elementwise_kernel', 0.045, 0.048)}`
  const fixes = fixesOf(2.1, `${repeated(40, 0.05, layer)}\n${read(2.02, 2.08)}`)
  expect(Object.keys(fixes)[0]).toBe('cuda-graph')
  expect(fixes['cuda-graph'].savedMs).toBeGreaterThan(1)
  for (const id of ['tf32', 'mixed-precision', 'host-sync']) expect(fixes).not.toHaveProperty(id)
})

test('where the launches only just keep ahead of the kernels, faster kernels are advised together with a graph', () => {
  const layer = `${op('mm', 0, SGEMM, 0.02, 0.066)}\n${op('relu', 0.025, 'elementwise_kernel', 0.067, 0.069)}`
  const fixes = fixesOf(2.1, `${repeated(40, 0.05, layer)}\n${read(2.0, 2.08)}`, { recording: {} })
  const { needs, change, savedMs } = fixes['mixed-precision']
  expect([needs, change]).toEqual(['cuda-graph', expect.stringMatching(/autocast.*cuda.graph/)])
  expect(savedMs).toBeGreaterThan(1)
})

test('long runs of elementwise kernels are compiled, unless they are already', () => {
  const chain = Array.from({ length: 8 }, (_, at) => op('mul', 0.03 * (at + 1), 'elementwise_kernel', at + 1, at + 2))
  const round = [op('mm', 0, BF16, 0.02, 1), ...chain, op('mm', 0.3, BF16, 9, 9.9), read(0.4, 9.95)].join('\n')
  expect(fixesOf(10, round)['torch-compile'].savedMs).toBeCloseTo(5.4, 0)
  expect(fixesOf(10, round, { recording: { settings: { compiled: true } } })).toEqual({})
})

test('a read that keeps the host and the device from overlapping is deferred, in training', () => {
  const round = `${op('mm', 0, BF16, 0.02, 5)}\n${read(0.1, 5.05)}\nprepare 5.1..10`
  expect(fixesOf(10, `${round}\n${BACKWARD}`)['host-sync'].savedMs).toBeGreaterThan(3.5)
  expect(fixesOf(10, round)).toEqual({})
})

test('a pageable upload is priced at the rate of the link', () => {
  const round = `aten::copy_ 0..5.02
    cudaMemcpyAsync 0.005..5 -> s1 h2d 0.01..5 49200000B pageable
    cudaStreamSynchronize 5.002..5.01
    ${op('mm', 5.03, BF16, 5.05, 9.9)}\n${read(5.1, 9.95)}`
  expect(fixesOf(10, round)['pinned-upload'].savedMs).toBeCloseTo(4, 0)
})

test('an optimizer is fused once, at the line where it was made', () => {
  const step = (name, update) =>
    `Optimizer.step#${name}.step 0..4\n${repeated(100, 0.04, op(update, 0, 'elementwise_kernel', 0.02, 0.023))}`
  const where = { file: 'train.py', line: 12 }
  const recording = { optimizers: [{ name: 'AdamW', tensors: 50, where }] }
  expect(fixesOf(5, step('AdamW', 'addcdiv_'), { recording })['fused-optimizer']).toMatchObject({
    where,
    change: expect.stringContaining('AdamW(…, fused=True)'),
    savedMs: expect.closeTo(3.7, 0),
  })
  expect(fixesOf(5, step('AdamW', '_fused_adamw_'))).toEqual({})
  expect(fixesOf(5, step('RMSprop', 'addcdiv_'))).toEqual({})
})

test('a slow loader gets as many workers as it needs, and the machine has', () => {
  const round = 'enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__ 0..30\naten::mm 30..40'
  const fix = fixesOf(40, round)['loader-workers']
  expect(fix.savedMs).toBeGreaterThan(25)
  expect(fix.savedMs).toBeLessThan(30)
  expect(fixesOf(40, round, { recording: { cores: 3 } })['loader-workers'].parameters).toEqual({ workers: 2 })
  expect(fixesOf(40, round, { recording: { cores: 1 } })).toEqual({})
})

test.each([
  ['cudaMalloc', 'allocation-in-loop'],
  ['_compile.compile_inner', 'compilation-in-loop'],
])('%s counts in every round, and not in the first alone', (name, id) => {
  expect(fixesOf(10, `aten::add 0..1\n${name} 2..5`)[id].savedMs).toBeCloseTo(3, 0)
  expect(findFixes(sketch(`${name} 2..5\n${repeated(6, 10, 'step 0..10\naten::add 0..1')}`)).fixes).toEqual([])
})

test('a run that is not of PyTorch gets no advice', () => {
  expect(findFixes(sketch(repeated(6, 10, 'step 0..10\ncudaMalloc 2..5')))).toEqual({ fixes: [], fixBasis: null })
})

test('one flag makes a fix a lever with its price', async () => {
  const { runId, fixes } = await cliJson(['explain', 'examples/planted/transformer.json.gz'])
  const add = ['levers', 'add', '--run', runId, '--fix']
  const lever = await cliJson([...add, fixes[0].id])
  expect(lever).toMatchObject({ title: fixes[0].title, pricing: { changes: [`fix:${fixes[0].id}`] } })
  expect(lever.pricing.price.savedMs).toBeCloseTo(fixes[0].savedMs, 2)
  const revised = await cliJson(['levers', 'revise', lever.id, '--fix', fixes[1].id])
  expect(revised.pricing.price.savedMs).toBeCloseTo(fixes[1].savedMs, 2)
  expect(await runCli([...add, 'channels-last'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Its fixes are/),
  })
})
