import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { whyNoDevice } from '@/lib/platform/native/device'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import { scratchHome } from '@/lib/testing/scratch-home'

scratchHome()
const folder = mkdtempSync(join(tmpdir(), 'lapbook-place-'))
const L40S = 'examples/placement/l40s-fit.model.json'
const SWEEP = 'examples/placement/engine-h100.ndjson.gz'
const SMALL_FIT = ['--synthetic', '5000x10', '--rounds', '2']

async function refusal(args) {
  const { code, stderr } = await runCli(args)
  expect(code).toBe(2)
  return stderr
}

test("a model's file gives the ranking, and a faulty one its line", async () => {
  expect(await cliJson(['place', L40S, '--move', 'bin=host'])).toMatchObject({
    feasible: 2,
    best: { sides: { bin: 'device' }, totalS: expect.closeTo(14.65, 2), lowS: expect.closeTo(14.65, 2) },
    allDeviceS: expect.closeTo(14.65, 2),
    placements: [{}, { totalS: expect.closeTo(18.85, 2) }],
    price: { verdict: 'loses' },
  })
  const path = join(folder, 'bad.json')
  writeFileSync(path, readFileSync(L40S, 'utf8').replace('4.65', '"slow"'))
  expect(await refusal(['place', path])).toMatch(/bad\.json, line \d+: nodes\[2\]\.hostS/)
})

describe('the sweep that an H100 ran', () => {
  test('has one hash in 64 placements, which the probe and the anchors predict within 5%', async () => {
    await cliJson(['import', SWEEP])
    const { models } = await cliJson(['models'])
    const { feasible, accuracy, best, allDeviceS } = await cliJson(['place', models[0].id])
    expect(feasible).toBe(64)
    expect(best.totalS).toBe(allDeviceS)
    expect(accuracy).toMatchObject({ placements: 64, modelHashes: [expect.any(String)] })
    expect(accuracy.medianError).toBeLessThanOrEqual(0.05)
  })

  test('gives a model from two of its runs, whose constants cite them and keep them', async () => {
    const [host, device] = (await cliJson(['import', SWEEP])).runs.map(({ id }) => id)
    const path = join(folder, 'derived.json')
    const derived = await cliJson(['place', host, device, '--out', path])
    const { nodes, links } = JSON.parse(readFileSync(path, 'utf8'))
    expect(nodes.find(({ id }) => id === 'build').sources).toMatchObject({
      hostS: { run: host },
      deviceS: { run: device },
    })
    expect(links.h2d.sources.gbPerS).toMatchObject({ basis: 'measured', probe: expect.any(String) })
    expect((await cliJson(['place', path])).placements).toEqual(derived.placements)
    expect((await cliJson(['place', host])).feasible).toBe(1)
    expect(await refusal(['runs', 'delete', host])).toMatch(/cited/)

    const other = await cliJson(['fit', ...SMALL_FIT])
    expect(await refusal(['place', device, other.runId])).toMatch(/not placements of one workload/)
  })

  test('lends its probe to another pod only as an assumption', async () => {
    const { jobs } = await cliJson(['import', SWEEP])
    const args = ['place', 'examples/planted/level-loop.json.gz', '--probe', jobs[0].id]
    expect(await refusal(args)).toMatch(/different pods/)
    const path = join(folder, 'mixed.json')
    await cliJson([...args, '--mix-pods', '--out', path])
    expect(JSON.parse(readFileSync(path, 'utf8')).links.d2h.sources.gbPerS.basis).toBe('assumed')
  })
})

test.each(['level-loop', 'two-streams', 'transformer'])(
  'the laps and copies of %s add up to its wall time',
  async (trace) => {
    const { feasible, current } = await cliJson(['place', `examples/planted/${trace}.json.gz`])
    expect(feasible).toBe(1)
    expect(new Set(Object.values(current.sides))).toEqual(new Set(['host', 'device']))
    expect(Math.abs(current.gapS) / current.measuredS).toBeLessThan(0.02)
  },
)

test('one action measures a model, and its placement runs', async () => {
  const { modelId, feasible } = await cliJson(['models', 'measure', ...SMALL_FIT])
  expect(feasible).toBe(whyNoDevice() ? 1 : 64)
  const { trials } = await cliJson(['models', 'run', modelId, '--move', 'all=host'])
  expect(trials).toMatchObject([{ sides: { build: 'host' }, runId: expect.any(String) }])
  expect((await cliJson(['explain', trials[0].runId])).laps.some(({ path }) => path.at(-1) === 'build')).toBe(true)
})

test.skipIf(!whyNoDevice())('a probe without a GPU says so', async () => {
  expect(await refusal(['probe'])).toMatch(/needs a GPU/)
})

test.skipIf(whyNoDevice())('all 64 placements give one hash on this GPU', async () => {
  const { accuracy } = await cliJson(['models', 'measure', ...SMALL_FIT, '--sweep', '--repeats', '1'])
  expect(accuracy).toMatchObject({ placements: 64, modelHashes: [expect.any(String)] })
})
