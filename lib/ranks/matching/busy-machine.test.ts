import { expect, test } from 'vitest'
import { openJob } from '@/lib/testing/open-job'
import { dataParallel, jitter, slow, usual } from '../testing/jobs'

/** Five rounds of under a millisecond, whose ranges close up to two rounds late. */
const busyJob = (seed, clocks) =>
  dataParallel({
    backend: 'gloo',
    ranks: 2,
    rounds: 5,
    pieces: 1,
    bytes: 20,
    latencyUs: 200,
    work: (lap) => usual(lap) / 100,
    lateUs: (rank, call) => ((jitter(seed, rank, call) - 1) * 50) ** 2 * 1200,
    clocks,
  })
const SEEDS = [...Array(30).keys()]

test.each(SEEDS)('ranks that share a clock keep it, however far apart they leave their calls (%i)', async (seed) => {
  const { report } = await openJob(busyJob(seed).traces())
  expect(report.calls).toEqual({ total: 10, matched: 10 })
  expect(report.members.map(({ clockMs }) => clockMs)).toEqual([0, 0])
})

test.each(SEEDS)('ranks whose clocks differ match all their calls too (%i)', async (seed) => {
  const { report } = await openJob(busyJob(seed, [{ offsetUs: 0 }, { offsetUs: 50_000 }]).traces())
  expect(report.calls).toEqual({ total: 10, matched: 10 })
})

test.each(SEEDS)('a clock that is off by less than the wait for a straggler is set right (%i)', async (seed) => {
  const offMs = (seed % 2 ? 1 : -1) * 1.2 ** seed
  const job = dataParallel({
    backend: 'gloo',
    ranks: 3,
    rounds: 12,
    pieces: 1,
    bytes: 20,
    work: slow('data', 2, 400),
    wakeUs: (rank, call) => (jitter(seed, rank, call) - 1) * 50 * 3000,
    clocks: [{ offsetUs: 0 }, { offsetUs: offMs * 1000 }, { offsetUs: 0 }],
  })
  const { report } = await openJob(job.traces())
  expect(report).toMatchObject({ straggler: 2, calls: { total: 36, matched: 36 } })
  expect(Math.abs(report.members[1].clockMs - offMs)).toBeLessThan(8)
})

test('a call whose range is open as the profiler stops, and so has no size, is matched', async () => {
  const [first, second] = busyJob(1).traces()
  const trace = JSON.parse(second)
  trace.traceEvents.findLast(({ name }) => name === 'gloo:all_reduce').args = { finished: false }
  const { report } = await openJob([first, JSON.stringify(trace)])
  expect(report.calls).toEqual({ total: 10, matched: 10 })
})
