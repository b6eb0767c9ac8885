import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { describe, expect, test, vi } from 'vitest'
import { packageRoot, programPath } from '@/lib/core/paths'
import { processIdentity } from '@/lib/core/processes'
import { followJob } from '@/lib/platform/jobs/queue'
import { eventsOfJob } from '@/lib/platform/jobs/store/jobs'
import { getRun } from '@/lib/platform/ledger/runs'
import { gitProject } from '@/lib/testing/git-project'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import { scratchHome } from '@/lib/testing/scratch-home'
import { getBench, noiseFloors } from '../store/benches'

const home = scratchHome()
const newFolder = () => mkdtempSync(join(home, 'work-'))
const PATIENCE = { timeout: 30_000 }

async function bench(args, cwd = newFolder()) {
  const { code, stdout } = await runCli(['bench', ...args, '--json'], { cwd })
  return { code, ...JSON.parse(stdout) }
}

/** Arms that print their own metric, so that no verdict here depends on the machine. */
const printing = (before, after) => ['--before', before, '--after', after, '--metric', 't']

describe('two commands', () => {
  test('are warmed up, interleaved in blocks, and judged; --fail-on sets the exit code', async () => {
    const cwd = newFolder()
    const arms = printing('printf A >> order; echo t=100ms', 'printf B >> order; echo t=0.11s')
    const result = await bench([...arms, '--prepare', 'printf . >> order', '--fail-on', 'slower'], cwd)
    expect(result).toMatchObject({ code: 1, verdict: 'slower', pairs: 6, design: { metric: { unit: 's' } } })
    for (const key of ['ratio', 'low', 'high']) expect(result[key]).toBeCloseTo(1.1)
    expect(result.saved.value).toBeCloseTo(-0.01)
    expect(readFileSync(join(cwd, 'order'), 'utf8')).toMatch(/^\.A\.B(\.A\.B\.B\.A|\.B\.A\.A\.B){3}$/)
    expect(new Set(result.samples.map(({ pod }) => pod))).toEqual(new Set([result.pod.id]))
    expect(await bench([...arms, '--min-effect', '0.2', '--fail-on', 'slower'])).toMatchObject({
      code: 0,
      verdict: 'equivalent',
    })
  })

  test.each([
    [['--before', 'true', '--after', 'echo no data >&2; exit 3'], 'The after side failed: exited with code 3: no data'],
    [
      ['--before', 'sleep 60', '--after', 'true', '--timeout-s', '0.2'],
      'The before side failed: timed out after 0.2 s',
    ],
    [printing('echo t=1', 'echo u=1'), 'printed no t=NUMBER'],
    [printing('echo t=1', 'echo t=0'), 'a ratio needs a metric above zero'],
    [['--before', 'echo a', '--after', 'echo b', '--same-output'], 'Output is byte-identical” failed'],
    [['--before', 'echo a > out', '--after', 'true', '--output', 'out'], 'The after side failed: did not write'],
    [['--before', 'echo r2=0.8796', '--after', 'echo r2=0.8791', '--equal', 'r2=4'], '0.8796 and after gave 0.8791'],
    [['--before', 'true', '--after', 'true', '--check', 'echo 2 failed; false'], 'exited with code 1: 2 failed'],
    [[...printing('echo t=1', 'echo t=0.9'), '--min-speedup', '1.2'], 'the speed-up is only 1.111×'],
    [['--before', 'sleep 0.1', '--after', 'sleep 20 &'], 'after left `s'],
  ])('%j is invalid', async (args, cause) => {
    expect(await bench(args)).toMatchObject({ code: 1, verdict: 'invalid', cause: expect.stringContaining(cause) })
  })

  test.each([
    [['--before', 'true'], '--before and --after'],
    [['--before', 'true', '--after', 'true', '--min-effect', '2'], 'write 0.02 for 2%'],
    [['--before', 'true', '--after', 'true', '--fail-on', 'worse'], 'The verdicts are'],
    [['--before', 'true', '--after', 'true', '--depth', '3'], '--depth sets the engine'],
    [['--synthetic', '100x2', '--after', 'dept=3'], '"dept=3" is no setting'],
    [['--run', 'true'], 'not a git repository'],
  ])('%j is bad input', async (args, message) => {
    expect(await bench(args)).toEqual({ code: 2, error: expect.stringContaining(message) })
  })

  test('that are the same, or leave processes behind, are judged and say so', async () => {
    const { verdict, sentence } = await bench(printing('sleep 20 & echo t=1', 'sleep 20 & echo t=1'))
    expect(verdict).toBe('equivalent')
    expect(sentence).toMatch(/Before and after are the same.*killed unfinished.*before left `s.*in 6 of 6 samples/)
  })

  test('a speed-up gate that runs out of minutes is inconclusive, and lets nothing through', async () => {
    const result = await bench([...printing('echo t=2', 'echo t=1'), '--min-speedup', '1.2', '--max-minutes', '1e-9'])
    expect(result).toMatchObject({
      code: 1,
      verdict: 'inconclusive',
      sentence: expect.stringContaining('minutes ran out before “At least 1.2× as fast”'),
    })
  })

  test('give a lap diff from their lap lines, which may tell another story than the samples', async () => {
    const arm = (total, build) => `echo t=${total}ms; echo "app-profile: read=10ms build=${build}ms" >&2`
    const agreeing = await bench([...printing(arm(100, 60), arm(70, 30)), '--ceiling', 'build=40'])
    expect(agreeing).toMatchObject({
      verdict: 'faster',
      gates: [{ state: 'passed' }],
      laps: { story: { agrees: true } },
    })
    expect(agreeing.laps.rows[0]).toMatchObject({ path: ['app', 'build'], deltaMs: -30 })
    const differing = await bench([...printing(arm(100, 60), arm(100, 30)), '--ceiling', 'build=20'])
    expect(differing).toMatchObject({ verdict: 'invalid', laps: { story: { agrees: false } } })
    expect((await runCli(['runs', 'delete', agreeing.laps.runs.after])).stderr).toContain('is cited')
  })

  test("import the trace that they name, gzipped or not, without the capture's environment", async () => {
    const cwd = newFolder()
    for (const [name, dur] of Object.entries({ slow: 9000, quick: 4000 })) {
      const traceEvents = [{ ph: 'X', name: 'step', pid: 1, tid: 1, ts: 0, dur }]
      const trace = JSON.stringify({ traceEvents, otherData: { env: 'TOKEN=hush' } })
      writeFileSync(join(cwd, name), name === 'slow' ? gzipSync(trace) : trace)
    }
    const { id, laps } = await bench(
      [...printing('cp slow trace; echo t=9ms', 'cp quick trace; echo t=4ms'), '--trace', 'trace'],
      cwd,
    )
    expect(laps.rows).toMatchObject([{ path: ['step'], deltaMs: -5 }])
    expect(await getRun(laps.runs.after)).toMatchObject({ kind: 'chrome' })
    expect(await eventsOfJob(id, 'trace-part')).toEqual([])
    expect(readdirSync(join(home, 'incoming'))).toEqual([])

    const unreadable = await bench([...printing('echo x > trace; echo t=2', 'echo t=1'), '--trace', 'trace'], cwd)
    expect(unreadable.verdict).toBe('faster')
    expect(unreadable.notes.join()).toMatch(
      /profiled run of after failed: did not write.*profile of before could not be read/,
    )
  })

  test("an A/A run takes every pair, and becomes its pod's noise floor", async () => {
    const { id, pairs, pod, detectableEffect } = await bench(['--aa', '--before', 'true'])
    expect(pairs).toBe(20)
    expect((await noiseFloors()).get(pod.id)).toEqual({ benchId: id, effect: detectableEffect })
  })

  test('a cancel ends the whole process group and keeps the samples; an import runs meanwhile', async () => {
    const cwd = newFolder()
    const hangsLate = 'echo >> runs; if [ $(wc -l < runs) -gt 6 ]; then sleep 600 & echo $! > pid; wait; fi'
    const { id } = await bench(['--before', hangsLate, '--after', hangsLate, '--detach'], cwd)
    await vi.waitFor(() => expect(readFileSync(join(cwd, 'pid'), 'utf8')).toMatch(/\d\n/), PATIENCE)
    const pid = Number(readFileSync(join(cwd, 'pid'), 'utf8'))
    writeFileSync(join(cwd, 'laps.txt'), 'app-profile: read=1s')
    expect((await cliJson(['import', 'laps.txt'], { cwd })).runs).toHaveLength(1)

    const stopped = await cliJson(['benches', 'cancel', id])
    expect(stopped).toMatchObject({ status: 'cancelled', verdict: 'inconclusive', pairs: 2 })
    expect(stopped.samples).toHaveLength(6)
    await vi.waitFor(() => expect(processIdentity(pid)).toBeUndefined())
  })
})

describe('two revisions', () => {
  function project() {
    const repository = gitProject(newFolder())
    const workload = {
      build: 'cp time.txt built',
      run: 'cat built extra data/n > out; cat out',
      metric: 't',
      link: ['data'],
    }
    repository.write({ 'app/data/n': 'n=1\n' })
    repository.commit('v1', {
      '.gitignore': 'data\n',
      'app/lapbook.json': JSON.stringify({ workloads: { work: { ...workload, gates: { equal: { n: 0 } } } } }),
      'app/time.txt': 't=4\n',
      'app/extra': '',
    })
    repository.commit('v2', { 'app/time.txt': 't=2\n' })
    return { ...repository, app: join(repository.folder, 'app') }
  }
  const worktreesOf = ({ git }) => git('worktree', 'list').trim().split('\n')

  test('are built in worktrees of their own, which leave no trace', async () => {
    const repository = project()
    const result = await bench(['--workload', 'work', '--before', 'v1', '--after', 'v2'], repository.app)
    expect(result).toMatchObject({ verdict: 'faster', ratio: expect.closeTo(0.5), gates: [{ state: 'passed' }] })
    expect(result.arms.before.label).toBe(`v1 (${repository.git('rev-parse', 'v1').slice(0, 9)})`)
    expect(worktreesOf(repository)).toHaveLength(1)
    expect(repository.git('status', '--short')).toBe('')
    expect(existsSync(join(repository.app, 'data/n'))).toBe(true)
  })

  test('may be the working tree, as it was at launch and with its new files', async () => {
    const repository = project()
    repository.write({ 'app/time.txt': 't=3\n', 'app/new': 'cat built data/n' })
    const status = repository.git('status', '--short')
    const { id } = await bench(
      ['--workload', 'work', '--run', 'sh new || cat built data/n', '--detach'],
      repository.app,
    )
    expect(repository.git('status', '--short')).toBe(status)
    repository.write({ 'app/time.txt': 't=9\n' })
    await followJob(id)
    const { ratio, arms } = await getBench(id)
    expect(ratio).toBeCloseTo(1.5)
    expect(repository.git('show', `${/\((\w+)\)/.exec(arms.after.label)[1]}:app/new`)).toBe('cat built data/n')
  })

  test('a failed or cancelled build leaves no worktree either', async () => {
    const repository = project()
    const failed = await bench(['--workload', 'work', '--build', 'grep t=2 time.txt', '--before', 'v1'], repository.app)
    expect(failed).toMatchObject({ verdict: 'invalid', cause: 'The build of before failed: exited with code 1' })
    const { id } = await bench(['--workload', 'work', '--build', 'sleep 600', '--detach'], repository.app)
    await vi.waitFor(() => expect(worktreesOf(repository)).toHaveLength(3), PATIENCE)
    await cliJson(['benches', 'cancel', id])
    await vi.waitFor(() => expect(worktreesOf(repository)).toHaveLength(1), PATIENCE)
  })

  test('from inside a git hook, leave the staged changes alone', async () => {
    const repository = project()
    repository.write({ 'app/time.txt': 't=1\n' })
    repository.git('add', '--all')
    const env = { GIT_INDEX_FILE: join(repository.folder, '.git/index') }
    const { ratio } = await cliJson(['bench', '--workload', 'work', '--before', '.', '--after', 'v1'], {
      cwd: repository.app,
      env,
    })
    expect(ratio).toBeCloseTo(4)
    expect(repository.git('status', '--short')).toBe('M  app/time.txt\n')
  })

  test('an unknown workload or revision is named', async () => {
    const { app } = project()
    expect((await bench(['--workload', 'wrok'], app)).error).toContain('no workload "wrok"; it has "work"')
    expect((await bench(['--workload', 'work', '--before=--all'], app)).error).toContain('"--all" names no commit')
  })
})

test("two settings of the engine, on a bare runner, import as a bench with both arms' profiles", async () => {
  const data = { type: 'synthetic', rows: 500, columns: 5 }
  const subject = { kind: 'engine', data, before: { rounds: 2, threads: 1 }, after: { rounds: 2, threads: 2 } }
  const design = { metric: { name: 'fitS', unit: 's' }, maxPairs: 6, gates: { sameOutput: true, equal: { r2: 6 } } }
  const input = JSON.stringify({ kind: 'bench', spec: { name: 'threads', design, subject } })
  const file = join(home, 'bench.ndjson')
  writeFileSync(file, spawnSync(process.execPath, [programPath('runner')], { input }).stdout)

  const { jobs, runs } = await cliJson(['import', file])
  const result = await cliJson(['benches', jobs[0].id])
  expect(result).toMatchObject({
    pairs: 6,
    gates: [{ state: 'passed' }, { state: 'passed' }],
    arms: { after: { label: 'threads=2' } },
  })
  expect(Object.values(result.laps.runs)).toEqual(runs.map(({ id }) => id))
  expect(result.laps.rows.every(({ path }) => path[0] === 'fit')).toBe(true)
})

test("the engine's model is gated when asked, or when only its speed should differ", async () => {
  const engine = ['--synthetic', '500x5', '--rounds', '2']
  const changed = await bench([...engine, '--before', 'depth=2', '--after', 'depth=3', '--same-output'])
  expect(changed).toMatchObject({ code: 1, verdict: 'invalid', pairs: 0, workload: 'synthetic 500 × 5, rounds=2' })
  const gatesOf = async (after) => (await bench([...engine, '--after', after, '--max-minutes', '1e-9'])).gates
  expect(await gatesOf('all=host,last-level-skip=false')).toMatchObject([{ kind: 'output', state: 'passed' }])
  expect(await gatesOf('depth=2')).toEqual([])
})

test('a benched command may itself be a fit', async () => {
  const fit = `"${process.execPath}" "${programPath('cli')}" fit --synthetic 200x5 --rounds 1 --json`
  const { samples } = await bench([
    '--aa',
    '--before',
    fit,
    '--metric',
    'fitS',
    '--max-minutes',
    '1e-9',
    '--timeout-s',
    '25',
  ])
  expect(samples).toHaveLength(2)
})

test('the shipped H100 bench imports to its verdict, with binning as the lap that moved most', async () => {
  const { jobs } = await cliJson(['import', join(packageRoot(), 'examples/benches/binning-h100.ndjson.gz')])
  const { laps, ...result } = await getBench(jobs[0].id)
  expect(result).toMatchObject({ verdict: 'faster', pod: { name: expect.stringContaining('H100') } })
  expect(result.gates.map(({ state }) => state)).toEqual(['passed', 'passed'])
  expect([laps.rows[0].path, laps.story.agrees]).toEqual([['fit', 'bin'], true])
})
