import { describe, expect, test } from 'vitest'
import { openJob } from '@/lib/testing/open-job'
import { findJobFixes } from './fixes/find-fixes'
import { sortIntoJobs } from './matching/same-job'
import { dataParallel, pipeline, slow, usual } from './testing/jobs'

const edit = (trace, change) => {
  const parsed = JSON.parse(trace)
  return JSON.stringify({ ...parsed, traceEvents: change(parsed.traceEvents) })
}
const fixesOf = async (job) => findJobFixes((await openJob(job.traces())).pricer, 0)
/** Within 1% of a round of what the change saves in the simulator. */
const expectSaving = ({ savedMs }, before, after) =>
  expect(Math.abs(savedMs - before.roundMs + after.roundMs)).toBeLessThan(before.roundMs / 100)

describe.each(['nccl', 'gloo'])('a job over %s', (backend) => {
  test('names its straggler, by how much and why', async () => {
    const job = dataParallel({ backend, work: slow('data', 2, 16) })
    const { report, price } = await openJob(job.traces())
    expect(report).toMatchObject({ verdict: 'steady', straggler: 2, count: 4, missing: [], notes: [] })
    expect(report.conclusion).toMatch(/^Rank 2 arrives last in 8 rounds of 8, 1[56]\.\d ms late, because of `data`\.$/)
    expect(report.heat.lateMs.map((row) => row.every((ms) => ms > 14))).toEqual([false, false, true, false])
    expectSaving(await price('straggler:data=0'), job, dataParallel({ backend }))
    expect((await price('host:data=0@1,3')).savedMs).toBe(0)
  })

  test('names none where there is none, or where the ranks take turns', async () => {
    expect((await openJob(dataParallel({ backend }).traces())).report).toMatchObject({
      verdict: 'even',
      straggler: null,
    })
    const work = (lap, rank, round) => usual(lap) + (lap === 'data' && round % 4 === rank ? 15 : 0)
    const { report } = await openJob(dataParallel({ backend, work }).traces())
    expect(report).toMatchObject({ verdict: 'wandering', straggler: null })
    expect(report.conclusion).toMatch(/take turns.*because of `data`/)
  })

  test('blames slow links, with the bandwidths of nccl-tests, and cannot hide more than the link takes', async () => {
    const job = dataParallel({ backend, gbPerS: 1.2 })
    const { report, price } = await openJob(job.traces())
    expect(report).toMatchObject({ verdict: 'links', straggler: null })
    expect(report.collectives).toMatchObject([{ op: 'all_reduce', groupSize: 4, bytes: 12e6, count: 32 }])
    expect(report.collectives[0].busGbPerS).toBeCloseTo(1.2, 2)
    expect(report.collectives[0].algGbPerS).toBeCloseTo(0.8, 2)
    // 72 MB cross each link in a round.
    expect(job.roundMs - (await price('exposed:*=0')).savedMs).toBeCloseTo(60, 0)
  })

  test("does not blame a rank that only passes on its group's delay", async () => {
    const subgroups = [
      [0, 1],
      [2, 3],
    ]
    const { report } = await openJob(dataParallel({ backend, subgroups, work: slow('forward', 3, 10) }).traces())
    expect(report.conclusion).toMatch(/^Rank 3 arrives last in 8 rounds of 8, .* `forward`/)
    expect(report.collectives.map(({ groupSize }) => groupSize).sort()).toEqual([2, 4])
    expect(report.members[2].lateMs).toBeLessThan(1)
  })

  test("names a pipeline's slowest stage", async () => {
    const { report } = await openJob(pipeline({ backend, work: slow('backward', 1, 30) }).traces())
    expect(report.conclusion).toMatch(/^Rank 1 is the slowest stage in 8 rounds of 8, .* `backward`/)
  })

  test('is offered no_sync under accumulation, and not once it is on', async () => {
    const job = { backend, passes: 4, gbPerS: 3 }
    const [before, after] = [dataParallel(job), dataParallel({ ...job, noSync: true })]
    expectSaving(
      (await fixesOf(before)).find(({ id }) => id === 'no-sync'),
      before,
      after,
    )
    expect((await fixesOf(after)).map(({ id }) => id)).not.toContain('no-sync')
  })
})

test('a pattern scales the bytes that NCCL moves, and not its waits', async () => {
  const job = { gbPerS: 2, work: slow('data', 1, 20) }
  const { price } = await openJob(dataParallel(job).traces())
  expectSaving(await price('device:nccl*=0.5'), dataParallel(job), dataParallel({ ...job, gbPerS: 4 }))
  await expect(price('device:mpi*=0.5')).rejects.toThrow(/no lap, operator or kernel/)
  await expect(price('link:all_gather=0.5')).rejects.toThrow(/It has "all_reduce"/)
  await expect(price('host:data=0@9')).rejects.toThrow(/only ranks 0 to 3/)
})

test('waits between streams that the trace does not state are priced too', async () => {
  const job = { statesWaits: false, gbPerS: 4, work: slow('data', 1, 20) }
  const { price } = await openJob(dataParallel(job).traces())
  expectSaving(
    await price('host:data=0.5'),
    dataParallel(job),
    dataParallel({ ...job, factor: (side, laps) => (side === 'host' && laps.includes('data') ? 0.5 : 1) }),
  )
})

test('each fix is offered for its fault, at what the change saves', async () => {
  const even = dataParallel()
  expect((await fixesOf(even)).map(({ id }) => id)).toEqual([])
  for (const [id, before, after] of [
    ['uneven-data', dataParallel({ work: slow('data', 2, 16) }), even],
    ['rank-0-logging', dataParallel({ work: slow('log', 0, 9) }), even],
    ['bucket-size', dataParallel({ pieces: 1, gbPerS: 5 }), dataParallel({ pieces: 4, gbPerS: 5 })],
  ]) {
    const [fix] = await fixesOf(before)
    expect(fix.id).toBe(id)
    expectSaving(fix, before, after)
  }
  const chatty = { pieces: 64, bytes: 4e6, latencyUs: 90, work: (lap) => usual(lap) / 6, rounds: 4 }
  const [fix] = await fixesOf(dataParallel(chatty))
  const savedMs = dataParallel(chatty).roundMs - dataParallel({ ...chatty, pieces: 4 }).roundMs
  expect(fix.title).toMatch(/larger gradient buckets/)
  expect(savedMs).toBeGreaterThan(fix.lowMs)
  // The launches that go are not priced.
  expect(fix.highMs).toBeGreaterThan(savedMs * 0.9)
})

test('a missing rank is named, and widens what depends on it', async () => {
  const traces = dataParallel({
    work: (lap, rank) => slow('data', 2, 30)(lap, rank, 0) + (lap === 'log' && rank === 0 ? 8 : 0),
  }).traces()
  const without = (rank) => openJob(traces.toSpliced(rank, 1))
  const bystander = await without(3)
  expect(bystander.report).toMatchObject({ straggler: 2, count: 3, worldSize: 4, missing: [[3, 3]] })
  expect(bystander.report.notes[0]).toMatch(/^Rank 3 of 4 is missing/)
  expect(bystander.report.collectives[0].isComplete).toBe(false)
  const { savedMs, lowMs } = await bystander.price('host:data=0@2')
  expect(savedMs).toBeGreaterThan(20)
  expect(lowMs).toBe(0)
  // Rank 0 is now the last to be seen, but it waits too.
  expect((await without(2)).report).toMatchObject({ verdict: 'unknown', straggler: null })
})

test('clocks that drift, a capture that starts late and a dropped kernel do not put the ranks out of step', async () => {
  const clocks = [{ offsetUs: 0 }, { offsetUs: 3e6, drift: 3e-4 }, { offsetUs: -4500 }, { offsetUs: 0 }]
  const traces = dataParallel({ clocks, rounds: 12, work: slow('data', 3, 10) }).traces()
  const startOf = (events, round) => events.find(({ name }) => name === `ProfilerStep#${round}`).ts
  traces[2] = edit(traces[2], (events) => events.filter(({ ts }) => ts >= startOf(events, 2)))
  traces[3] = edit(traces[3], (events) =>
    events.toSpliced(
      events.findLastIndex(({ name }) => name.startsWith('nccl')),
      1,
    ),
  )
  const { report } = await openJob(traces)
  expect(report.conclusion).toMatch(/^Rank 3 arrives last in 12 rounds of 12/)
  expect(report.calls.total - report.calls.matched).toBe(3)
  expect(report.members.map(({ clockMs }) => Math.round(clockMs * 10) / 10)).toEqual([0, 3000, -4.5, 0])
})

test('a real round sets the pace of the whole job', async () => {
  const job = dataParallel({ work: slow('data', 2, 16) })
  const { roundMs, savedMs } = await (await openJob(job.traces(), job.roundMs * 0.9)).price('host:data=0@2')
  expect(roundMs).toBeCloseTo(job.roundMs * 0.9)
  expect(savedMs).toBeCloseTo(16 * 0.9, -0.5)
})

test('ranks of different jobs are kept apart, even of one script', async () => {
  const filesOf = async (job) => (await openJob(dataParallel(job).traces())).files
  const hourLater = Array(4).fill({ offsetUs: 3.6e9 })
  const [one, again, larger] = [
    await filesOf({}),
    await filesOf({ seed: 2, clocks: hourLater }),
    await filesOf({ ranks: 5 }),
  ]
  const sizes = (files) => sortIntoJobs(files).map(({ length }) => length)
  expect(sortIntoJobs([...one, ...again])).toEqual([one, again])
  expect(sizes([one[0], one[1], again[2], again[3]])).toEqual([2, 2])
  expect(sizes([one[0], one[1], larger[2]])).toEqual([2, 1])
  expect(sizes(await filesOf({ clocks: [0, 1, 2, 3].map((hours) => ({ offsetUs: hours * 3.6e9 })) }))).toEqual([4])
})

test('two ranks that are each late at another point of every round are no stragglers', async () => {
  const work = (lap, rank) => usual(lap) + (lap === ['data', 'backward'][rank] ? 20 : 0)
  const { report } = await openJob(dataParallel({ ranks: 2, pieces: 1, subgroups: [[0, 1]], work }).traces())
  expect(report).toMatchObject({ verdict: 'wandering', straggler: null })
})

test("a wait for a bucket is seen though gloo's range ends after the thread has woken", async () => {
  const job = { backend: 'gloo', lateUs: () => 60, work: slow('data', 1, 40) }
  const factor = (_, laps) => (laps.includes('data') ? 0 : 1)
  const { price } = await openJob(dataParallel(job).traces())
  expectSaving(await price('host:data=0'), dataParallel(job), dataParallel({ ...job, factor }))
})

test("rank 0's checkpoint in every fourth round is named, and offered a fix", async () => {
  const job = dataParallel({
    rounds: 12,
    work: (lap, rank, round) => usual(lap) + (lap === 'log' && rank === 0 && round % 4 === 1 ? 40 : 0),
  })
  expect((await openJob(job.traces())).report.conclusion).toMatch(
    /^Rank 0 holds the job up now and then: in 3 rounds of 12 .* `log`/,
  )
  expect((await fixesOf(job))[0].id).toBe('rank-0-logging')
})
