import { describe, expect, test } from 'vitest'
import { simulateBenches, SPIKY_PODS, STEADY_PODS } from '@/lib/testing/simulated-pod'

const TRIALS = 1000

const share = (assessments, ...verdicts) =>
  assessments.filter(({ verdict }) => verdicts.includes(verdict)).length / assessments.length

describe('identical arms get at most 5% false verdicts', () => {
  const cases = Object.entries({ ...STEADY_PODS, ...SPIKY_PODS, 'heavy noise': { noise: 0.2 } })

  test.each(cases)('under %s', async (_, disturbance) => {
    expect(share(await simulateBenches(TRIALS, 1, disturbance), 'faster', 'slower')).toBeLessThanOrEqual(0.05)
  })

  test.each(cases)('under %s, with no smallest effect to hide behind', async (_, disturbance) => {
    const assessments = await simulateBenches(TRIALS, 1, disturbance, { minEffect: 1e-9 })
    expect(share(assessments, 'faster', 'slower')).toBeLessThanOrEqual(0.05)
  })
})

describe('a 10% change at 2% noise', () => {
  test.each(Object.entries(STEADY_PODS))('is found 95% of the time under %s', async (_, disturbance) => {
    expect(share(await simulateBenches(TRIALS, 0.9, disturbance), 'faster')).toBeGreaterThanOrEqual(0.95)
    expect(share(await simulateBenches(TRIALS, 1.1, disturbance), 'slower')).toBeGreaterThanOrEqual(0.95)
  })
})

describe('spikes never make a verdict wrong', () => {
  test.each(Object.entries(SPIKY_PODS))('under %s', async (_, disturbance) => {
    expect(share(await simulateBenches(TRIALS, 1, disturbance), 'faster', 'slower')).toBe(0)
    expect(share(await simulateBenches(TRIALS, 0.9, disturbance), 'slower', 'equivalent')).toBe(0)
    expect(share(await simulateBenches(TRIALS, 1.1, disturbance), 'faster', 'equivalent')).toBe(0)
  })
})

test('the effect that an A/A run calls detectable is detected', async () => {
  const floors = await simulateBenches(200, 1, { noise: 0.03 }, { aa: true })
  expect(floors.every(({ pairs }) => pairs.length === 20)).toBe(true)
  const effect = floors.reduce((sum, floor) => sum + floor.detectableEffect, 0) / floors.length
  const found = share(await simulateBenches(TRIALS, 1 + effect, { noise: 0.03 }, { minEffect: 1e-9 }), 'slower')
  expect(found).toBeGreaterThan(0.92)
  expect(found).toBeLessThan(0.99)
})

test('a bench stops only at a look, and runs balanced blocks in both orders', async () => {
  const assessments = await simulateBenches(300, 0.95, { noise: 0.02 })
  expect(new Set(assessments.map(({ pairs }) => pairs.length))).toEqual(new Set([6, 12, 20]))
  for (const { pairs } of assessments) {
    for (let index = 0; index < pairs.length; index += 2) expect(pairs[index].first).not.toBe(pairs[index + 1].first)
  }
  const opensWithBefore = assessments.filter(({ pairs }) => pairs[0].first === 'before').length
  expect(opensWithBefore).toBeGreaterThan(110)
  expect(opensWithBefore).toBeLessThan(190)
})
