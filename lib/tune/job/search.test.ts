// The search against an imagined program, whose processes answer at once.
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { randomLcg, randomNormal } from 'd3'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratchHome } from '@/lib/testing/scratch-home'
import { Budget } from '../budget'
import { findingsOf } from '../findings'
import { idsOf } from '../ids'
import { sentenceOf } from '../wording'
import { Processes } from './processes'
import { Search } from './search'

const home = scratchHome()
const ROUND_MS = 100

/** Each fix has a `price`, and really `saves` so many milliseconds, unless it `waitsFor` another or is `mootWith` one. `bias` is how far one process is off for good. */
async function tune(
  fixes,
  { budgetS = 3600, room = 6, exact = false, bias = 0, seed = 1, busySamples = 0, sampleS = 0 } = {},
) {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const noise = randomNormal.source(randomLcg(seed / 101))(0, 1)
  const seen = { live: 0, mostLive: 0, recordings: 0 }
  const savingOf = ({ saves, waitsFor, mootWith }, on) =>
    (waitsFor && !on.includes(fixes[waitsFor])) || on.includes(fixes[mootWith]) ? 0 : saves
  async function start() {
    const [folder, messages, speed] = [mkdtempSync(join(home, 's')), [{ type: 'waiting' }], Math.exp(bias * noise())]
    let [on, fault, isLive, swing] = [[], undefined, false, 1.3]
    function answer(order) {
      const isShaky = on.length === 1 && on[0].isShakyAlone
      const isNoisy = order.do === 'sample' && (isShaky || (on.length > 0 && on.at(-1).noisySamples-- > 0))
      const isBusy = order.do === 'sample' && on.length === 0 && seen.recordings > 0 && busySamples-- > 0
      const burst = isNoisy ? (swing = 1 / swing) : isBusy ? 2 : 1
      if (order.do) vi.setSystemTime(Date.now() + sampleS * 1000)
      if (order.do)
        return {
          roundS:
            ((ROUND_MS - on.reduce((ms, fix) => ms + savingOf(fix, on), 0)) / 1000) *
            speed *
            burst *
            (1 + noise() / 300),
          peakBytes: null,
        }
      on = Object.keys(order.fixes).map((id) => fixes[id])
      isLive = true
      seen.mostLive = Math.max(seen.mostLive, ++seen.live)
      if (on.some((fix) => fix.spendsBudget)) budget.startS = budgetS
      if (on.some((fix) => fix.crashes)) fault = 'exited with code 1'
      const factor = on.reduce((all, fix) => all * (fix.loss ?? 1), 1 + order.seed / 50)
      const outcomes = Object.keys(order.fixes).map((id) => [
        id,
        { hasActed: true, changesRandomStream: false, remarks: [] },
      ])
      return {
        losses: Array(order.losses).fill(factor),
        outcomes: Object.fromEntries(outcomes),
        seconds: 1,
        rounds: 10,
      }
    }
    return {
      folder,
      async until(isDone) {
        for (let order = messages.length - 1; order < readdirSync(folder).length; order++) {
          const asked = JSON.parse(readFileSync(join(folder, `order-${order}.json`), 'utf8'))
          const reply =
            asked.do === 'record' ? { type: 'captured', ranks: 1 } : { type: 'answer', order, answer: answer(asked) }
          if (!fault) messages.push(reply)
        }
        return isDone(messages)
      },
      async stop() {
        seen.live -= Number(isLive)
        return { messages, result: { fault, stdout: '', stderr: 'torch.OutOfMemoryError: CUDA out of memory' } }
      },
    }
  }
  const offersAfter = (ids) =>
    Object.entries(fixes).map(([id, { price, waitsFor, isUnforeseen, changesNumerics = false }]) => {
      const savedMs = waitsFor && !isUnforeseen && !ids.includes(waitsFor) ? 0 : price
      const texts = { title: id, where: null, change: '', evidence: '' }
      return { id, ...texts, settings: {}, changesNumerics, savedMs, lowMs: savedMs * 0.8, highMs: savedMs * 1.2 }
    })
  const priced = { capture: 0, recording: { roundMs: ROUND_MS }, offersAfter }
  const recordings = { has: () => true, read: async () => (seen.recordings++, priced) }
  const events = [{ type: 'recorded', capture: 0, fixes: [], roundMs: ROUND_MS }]
  const context = {
    pod: { hostname: 'a' },
    progress() {},
    emit: (event) => events.push({ ...event, seq: events.length }),
  }
  const processes = Object.assign(new Processes({ start }, {}), { room, check: { rounds: 20, lossesARound: 1 } })
  const budget = Object.assign(new Budget(budgetS), { startS: 10 })
  await new Search({ spec: { own: [], exact }, context, processes, recordings, budget }, priced).run()
  const findings = findingsOf(events, idsOf('j'), 'done')
  return { ...findings, ...seen, leftS: budget.leftS, fates: findings.levers.map(({ id, state }) => `${id} ${state}`) }
}

const FIXES = {
  big: { price: 30, saves: 30 },
  hungry: { price: 20, saves: 20, crashes: true },
  coarse: { price: 18, saves: 20, changesNumerics: true, loss: 1.01 },
  wrong: { price: 12, saves: 10, loss: 1.01 },
  small: { price: 10, saves: 10 },
  nothing: { price: 0.1, saves: 5 },
}

test.each([6, 2, 1])('with room for %i processes, each fix meets its fate and both figures are fresh', async (room) => {
  const { fates, rejected, speedup, exact, mostLive, recordings, benchId } = await tune(FIXES, { room })
  expect(fates).toEqual(['big kept', 'hungry refuted', 'wrong refuted', 'small kept', 'coarse kept', 'nothing killed'])
  expect(rejected[0]).toEqual({ id: 'hungry', reason: 'It ran out of memory.' })
  expect([speedup, exact.speedup]).toEqual([expect.closeTo(100 / 40, 1), expect.closeTo(100 / 60, 1)])
  expect([recordings, benchId]).toEqual([3, expect.any(String)])
  expect(mostLive).toBeLessThanOrEqual(room)
})

test('short of time, fixes share a start and a recording, and a crash is laid to the fix that caused it', async () => {
  const { kept, rejected, recordings } = await tune(FIXES, { budgetS: 150 })
  expect(kept).toEqual(['big', 'small', 'coarse'])
  expect(rejected.map(({ id }) => id)).toEqual(['hungry', 'wrong', 'nothing'])
  expect(recordings).toBe(2)
})

test('with no time, what is left is told; and an exact tune leaves the precision alone', async () => {
  expect(await tune({ big: FIXES.big }, { budgetS: 20 })).toMatchObject({
    fates: ['big untried'],
    speedup: 1,
    afterMs: 100,
  })
  expect((await tune(FIXES, { exact: true })).kept).toEqual(['big', 'small'])
})

test('a wrong fix that hid behind lower precision is found when the exact ones run alone', async () => {
  const { fates, speedup } = await tune({ coarse: { ...FIXES.coarse, price: 40 }, wrong: FIXES.wrong })
  expect(fates).toEqual(['coarse kept', 'wrong refuted'])
  expect(speedup).toBeCloseTo(100 / 80, 1)
})

test.each([0.5, 20])('a loader that only just keeps up, priced at %d ms, hides no fix of the GPU', async (price) => {
  const { kept, rejected, speedup, levers, benchId } = await tune({
    'loader-workers': { price, saves: 0 },
    layout: { price: 15, saves: 15, waitsFor: 'loader-workers' },
    kernels: { price: 10, saves: 10, waitsFor: 'loader-workers' },
  })
  expect([kept, rejected, benchId]).toEqual([['loader-workers', 'layout', 'kernels'], [], expect.any(String)])
  expect(levers.find(({ needs }) => needs)).toMatchObject({ title: 'layout, and loader-workers', savedMs: price + 15 })
  expect(speedup).toBeCloseTo(100 / 75, 1)
})

test('two fixes that each fell short of their price are tried together', async () => {
  const kernels = { price: 25, saves: 25, waitsFor: 'cuda-graph', isUnforeseen: true }
  const { fates, kept, speedup } = await tune({ 'cuda-graph': { price: 10, saves: 0 }, kernels })
  expect(fates).toEqual(['kernels refuted', 'cuda-graph refuted', 'kernels kept'])
  expect(kept).toEqual(['cuda-graph', 'kernels'])
  expect(speedup).toBeCloseTo(100 / 75, 1)
  // Nothing suggests that a fix which is priced at nothing would clear the way.
  const { levers } = await tune({ 'cuda-graph': { price: 0.1, saves: 0 }, kernels })
  expect(levers.map(({ state }) => state)).toEqual(['refuted', 'killed'])
})

test('the figure in full precision holds the exact half of a pair', async () => {
  const { kept, speedup, exact } = await tune({
    'loader-workers': { price: 0.5, saves: 10 },
    coarse: { price: 20, saves: 20, changesNumerics: true, waitsFor: 'loader-workers' },
  })
  expect(kept).toEqual(['loader-workers', 'coarse'])
  expect([speedup, exact.speedup]).toEqual([expect.closeTo(100 / 70, 1), expect.closeTo(100 / 90, 1)])
})

test('lower precision is given up where a later fix has left it nothing to gain', async () => {
  const coarse = { price: 45, saves: 20, changesNumerics: true, mootWith: 'layout' }
  const { fates, speedup, benchId } = await tune({ coarse, layout: { price: 20, saves: 30 } })
  expect(fates).toEqual(['coarse refuted', 'layout kept'])
  expect([speedup, benchId]).toEqual([expect.closeTo(100 / 70, 1), expect.any(String)])
})

test('a last bench on a machine that has become busy is taken again, or else marked', async () => {
  const passing = await tune({ big: FIXES.big }, { busySamples: 7 })
  expect([passing.speedup, passing.remarks]).toEqual([expect.closeTo(100 / 70, 1), []])
  const lasting = await tune({ big: FIXES.big }, { busySamples: Infinity })
  expect(lasting.remarks).toEqual([expect.stringMatching(/original took 200 ms a step, and 100 ms when/)])
})

test.each([75, 80, 100])('on a busy machine, the last benches keep to a budget of %i s', async (budgetS) => {
  const fixes = { big: FIXES.big, coarse: FIXES.coarse }
  const { leftS, kept, benchId, exact, remarks } = await tune(fixes, { budgetS, sampleS: 0.8, busySamples: Infinity })
  expect(leftS).toBeGreaterThan(0)
  expect([kept, benchId, exact.speedup]).toEqual([['big', 'coarse'], expect.any(String), expect.any(Number)])
  expect(remarks).toContainEqual(expect.stringMatching(/machine was busy/))
})

test('a bench of the exact fixes that will not settle leaves time for that of the whole set', async () => {
  const fixes = { coarse: { ...FIXES.coarse, price: 40 }, slight: { price: 10, saves: 10, isShakyAlone: true } }
  const { leftS, speedup, exact } = await tune(fixes, { budgetS: 76, sampleS: 0.95 })
  expect(leftS).toBeGreaterThan(0)
  expect(speedup).toBeCloseTo(100 / 70, 1)
  expect([exact.low < 1, exact.high > 1]).toEqual([true, true])
})

test('a gain that a noisy moment hid is benched again, once', async () => {
  const { fates } = await tune({
    shaky: { price: 10, saves: 10, noisySamples: 21 },
    wild: { price: 5, saves: 5, noisySamples: Infinity },
  })
  expect(fates).toEqual(['shaky inconclusive', 'wild inconclusive', 'shaky kept', 'wild inconclusive'])
})

test('a fix that was benched twice is told as one', async () => {
  const tuned = await tune({ wild: { price: 5, saves: 5, noisySamples: Infinity } })
  expect(tuned.fates).toEqual(['wild inconclusive', 'wild inconclusive'])
  expect(sentenceOf({ ...tuned, status: 'done' })).toContain('1 fix was tried')
})

test('with no time for that second bench, the fix is not also listed as untried', async () => {
  const { fates } = await tune({ shaky: { price: 10, saves: 10, noisySamples: 21, spendsBudget: true } })
  expect(fates).toEqual(['shaky inconclusive'])
})

test('fixes that do nothing are not kept, though processes differ by 4% for good', { timeout: 120_000 }, async () => {
  const idle = { price: 5, saves: 0 }
  const tunes = []
  for (let seed = 1; seed <= 20; seed++) tunes.push(await tune({ a: idle, b: idle }, { bias: 0.04, seed }))
  expect(tunes.filter(({ levers }) => levers.some(({ why }) => why.includes('fresh bench'))).length).toBeGreaterThan(3)
  expect(tunes.filter(({ kept }) => kept.length > 0).length).toBeLessThanOrEqual(1)
})
