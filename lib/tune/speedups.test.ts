// Without a GPU the graphs are simulated, which tests all but CUDA's own part. With one they are real.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { beforeAll, describe, expect, test } from 'vitest'
import { PYTHON, pythonHas } from '@/lib/testing/python'
import { APPLIED_IDS } from './spec'

const GRAPHS = ['cuda-graph', 'graph-optimizer']
const FUSED = [...GRAPHS, 'fused-optimizer']
const PICTURES = [
  ['crops_and_flips'],
  ['own_pictures'],
  ['erased_pictures', /does more with a transformed picture/],
  ['pictures_as_targets', /does more with a transformed picture/],
  ['one_odd_picture', /reading it whole gave ValueError/],
  ['cached_pictures', /once for each item/],
  ['growing_crops', /change between epochs/],
]
const LEFT_AS_THEY_ARE = ['hooked', 'erased_pictures', 'pictures_as_targets', 'one_odd_picture', 'cached_pictures']

/** A loop of lib/testing/speedups/, the fixes that must act on it, and why they stand back from a part. */
const CASES = [
  ['plain', GRAPHS],
  ['adadelta', GRAPHS],
  ['adam', FUSED],
  ['accumulation', ['cuda-graph']],
  ['schedule_and_checkpoint', FUSED],
  ['gan', ['cuda-graph']],
  ['recurrent', ['cuda-graph']],
  ['causal_transformer', GRAPHS],
  ['annealed', GRAPHS],
  ['annealed_from_afar', ['cuda-graph']],
  ['logits_with_their_loss', GRAPHS],
  ['frozen_midway', GRAPHS],
  ['convolutions', ['channels-last', 'cuda-graph']],
  ['kept_outputs_and_gradients', ['cuda-graph'], /backward pass differs/],
  ['late_gradient_penalty', ['cuda-graph'], /backward pass differs/],
  ['gradient_penalty', ['cuda-graph'], /differentiated twice/],
  ['host_randomness', GRAPHS, /random numbers on the host/],
  ['counts_its_calls', GRAPHS, /changes its own attributes/],
  ['branches_on_data', GRAPHS, /waits for the GPU/],
  ['trains_an_outside_tensor', GRAPHS, /not its own/],
  ['hooked', ['cuda-graph'], /has hooks/],
  ['running_totals', ['host-sync']],
  ['epochs', ['resident-data'], /items change between epochs/],
  ['pinned_epochs', ['loader-workers']],
  ...(pythonHas('torchvision') ? PICTURES.map(([loop, why]) => [loop, ['device-transforms'], why]) : []),
]

test('each fix that can be applied has its module', () => {
  for (const id of APPLIED_IDS)
    expect(existsSync(`python/lapbook_hooks/speedups/${id.replaceAll('-', '_')}.py`)).toBe(true)
})

function compare(cases) {
  const fixesOf = (ids) => Object.fromEntries(ids.map((id) => [id, id === 'loader-workers' ? { workers: 2 } : {}]))
  const asked = Object.fromEntries(cases.map(([loop, ids]) => [loop, fixesOf(ids)]))
  const env = { ...process.env, OMP_NUM_THREADS: '1', PYTHONDONTWRITEBYTECODE: '1', PYTHONPATH: resolve('python') }
  const printed = execFileSync(PYTHON, ['lib/testing/speedups/compare.py', JSON.stringify(asked)], {
    env,
    stdio: 'pipe',
  })
  return JSON.parse(printed.toString())
}

describe.skipIf(!pythonHas('torch')).each([[['torch-compile']], [['torch-compile', 'cuda-graph']]])(
  'with %j',
  (ids) => {
    const COMPILED = [
      ['short_last_batches', 1],
      ['tested_from_a_checkpoint', 1],
      ['sliced_batches', 1],
      ['frozen_teacher', 2],
    ]
    let results
    beforeAll(() => {
      results = compare([...COMPILED, ['two_common_sizes']].map(([loop]) => [loop, ids]))
    }, 300_000)

    test.each(COMPILED)('%s is compiled %i times, and keeps every fix', (loop, compilations) => {
      expect(results[loop]).toMatchObject({ compilations, acted: ids, remarks: [] })
      expect(results[loop].gap).toBeLessThan(1e-3)
    })

    test('a second size that is common is compiled too', () => {
      expect(results.two_common_sizes.compilations).toBeGreaterThan(1)
      expect(results.two_common_sizes.gap).toBeLessThan(1e-3)
    })
  },
)

describe.skipIf(!pythonHas('torch'))('a loop gives the same numbers with its fixes', () => {
  let results
  beforeAll(() => {
    results = compare(CASES)
  }, 300_000)

  test.each(CASES)('%s', (loop, ids, why) => {
    const { error, gap, acted, remarks } = results[loop]
    expect(error).toBeUndefined()
    expect(gap).toBeLessThan(1e-3)
    expect(acted).toEqual(LEFT_AS_THEY_ARE.includes(loop) ? [] : ids)
    expect(remarks).toEqual(why instanceof RegExp ? [expect.stringMatching(why)] : [])
  })
})
