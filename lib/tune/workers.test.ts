import { expect, test } from 'vitest'
import { pairsOf } from './choice'
import { withWorkers } from './workers'

const offerOf = (id, savedMs) => ({ id, title: id, lowMs: savedMs, savedMs, highMs: savedMs, evidence: '' })
const sized = (loader, savedMs = 3) =>
  withWorkers(offerOf('loader-workers', savedMs), 6, {
    recording: { roundMs: 12, cores: 16 },
    loader: { workers: 2, batchesPerRound: 1, ...loader },
    inventory: { hasDevice: true },
  })

test('spare workers are added only while they are cheap to start', () => {
  expect(sized({ batchesPerEpoch: 10_000 }).settings).toEqual({ workers: 12 })
  expect(sized({ batchesPerEpoch: 1500 }).settings).toEqual({ workers: 9 })
  expect(sized({ batchesPerEpoch: 400 }).settings).toEqual({ workers: 6 })
})

test('starting the workers in each epoch comes off their price, unless they persist', () => {
  expect(sized({ batchesPerEpoch: 400 })).toMatchObject({ lowMs: 2, savedMs: 2.5, highMs: 2.9 })
  expect(sized({ batchesPerEpoch: 400, persistent: true })).toMatchObject({ settings: { workers: 12 }, savedMs: 3 })
})

test('it comes off the price of a pair too', () => {
  const after = (more) =>
    more.length > 0 ? [offerOf('cuda-graph', 2)] : [sized({ batchesPerEpoch: 50 }, 0), offerOf('cuda-graph', 0)]
  expect(pairsOf(after, 12, new Map())[0]).toMatchObject({ id: 'cuda-graph', needs: 'loader-workers', savedMs: -2 })
})
