import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs'
import { open } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { expect, it, vi } from 'vitest'
import { programPath } from '@/lib/core/paths'
import { ledger } from '@/lib/platform/ledger/client'
import { withPodLock } from '@/lib/platform/pods/pod-lock'
import { call, kernel, outline, readContent, slice, sqliteFile } from '@/lib/testing/profile-files'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import { scratchHome } from '@/lib/testing/scratch-home'
import { deleteRun } from './delete-run'
import { importFile } from './imports'
import { resolveSource } from './sources'
import { lastSpans, loadProfile, spanFilePath, traceOfRun } from './spans'

const home = scratchHome()
const traceOf = (lap) =>
  JSON.stringify({
    traceEvents: [
      slice(lap, 1, 90, { cat: 'user_annotation' }),
      call('cudaLaunchKernel', 2, 3, 1),
      kernel('k', 6, 50, 1),
    ],
  })

function file(name, content) {
  writeFileSync(join(home, name), content)
  return join(home, name)
}
const listed = (folder) => (existsSync(join(home, folder)) ? readdirSync(join(home, folder)) : [])
const contents = async () => [
  await ledger().run.count(),
  await ledger().machine.count(),
  listed('spans'),
  listed('scratch'),
]

it('stores a run whole, with its explanation, and deletes it whole', async () => {
  const before = await contents()
  const id = await resolveSource(file('stored.json', traceOf('stored')))
  expect(await loadProfile(id)).toEqual(await readContent(traceOf('stored')))
  expect(await ledger().cachedExplanation.count({ where: { runId: id } })).toBe(1)
  expect(await resolveSource(id)).toBe(id)
  await deleteRun(id)
  expect(await contents()).toEqual(before)
})

it('reads afresh what an earlier release read, keeps the old run whole, and opens an example once', async () => {
  const path = file('old.json', traceOf('old'))
  const packed = file('old.json.gz', gzipSync(traceOf('old')))
  const old = await resolveSource(path, { example: true })
  await ledger().import.update({ where: { runId: old }, data: { reading: 1 } })
  for (const same of [path, packed]) expect(await resolveSource(same, { example: true })).toBe(old)

  const [fresh] = (await importFile(path)).runs
  expect(fresh.isNew).toBe(true)
  for (const same of [path, packed]) expect(await resolveSource(same)).toBe(fresh.id)
  expect(await ledger().cachedReport.count({ where: { runId: fresh.id, name: { not: 'rank' } } })).toBe(0)
  await deleteRun(fresh.id)
  expect(await loadProfile(old)).toEqual(await readContent(traceOf('old')))
})

it('gives one run for one content: again, renamed, gzipped, or at the same moment', async () => {
  const paths = [file('a.json', traceOf('twice')), file('b.json.gz', gzipSync(traceOf('twice')))]
  const results = await Promise.all([...paths, ...paths].map((path) => importFile(path, { waitForPod: false })))
  results.push(await importFile(file('c.json', traceOf('twice'))))
  expect(new Set(results.map(({ runs }) => runs[0].id)).size).toBe(1)
  expect(results.filter(({ runs }) => runs[0].isNew)).toHaveLength(1)
})

it('leaves nothing of a bad file, and still imports the good one beside it', async () => {
  const before = await contents()
  const bad = file('bad.sqlite', sqliteFile({ people: [{ id: 1 }] }))
  await expect(importFile(bad)).rejects.toThrow(/bad.sqlite/)
  expect(await contents()).toEqual(before)

  const { code, stdout } = await runCli(['import', bad, file('good.json', traceOf('good')), '--json'])
  expect([code, JSON.parse(stdout)]).toMatchObject([
    2,
    { runs: [{ name: 'good.json' }], error: expect.stringContaining('bad.sqlite') },
  ])
})

it('leaves no run when it is killed, and the next import clears its files', async () => {
  const runs = await ledger().run.count()
  const child = spawn(process.execPath, [programPath('cli'), 'import', '-'])
  child.stdin.write(traceOf('killed').slice(0, 60))
  await vi.waitUntil(() => listed('scratch').length > 0, { timeout: 30_000 })
  child.kill('SIGKILL')
  await once(child, 'exit')
  const orphan = spanFilePath('r0000000000')
  writeFileSync(orphan, 'renamed, but never committed')
  expect(await ledger().run.count()).toBe(runs)

  await importFile(file('next.json', traceOf('next')))
  expect([listed('scratch'), existsSync(orphan)]).toEqual([[], false])
})

it('runs beside a job: a small or known file at once, and a large one after a wait that it names', async () => {
  const waits = []
  const onProgress = (progress) => progress.stage === 'waiting' && waits.push(progress.holder)
  const large = file('large.json', traceOf('large') + ' '.repeat(6e6))
  async function importAll() {
    for (const path of [file('small.json', traceOf('small')), large, large]) await importFile(path, { onProgress })
  }
  await withPodLock(importAll, { label: 'bench j1' })
  expect(waits).toEqual([`bench j1 (process ${process.pid})`])
})

it('holds up no job while it is stuck', async () => {
  const pipe = join(home, 'pipe')
  execFileSync('mkfifo', [pipe])
  const importing = importFile(pipe)
  const writer = await open(pipe, 'w')
  expect(await withPodLock(async () => 'ran')).toBe('ran')
  await writer.writeFile(traceOf('piped')).finally(() => writer.close())
  expect((await importing).runs).toHaveLength(1)
})

it('keeps the warning of a cut-short trace, and what it withholds, through an export', async () => {
  const cut = await resolveSource(file('cut.json', `${traceOf('cut').slice(0, -2)},{"ph":"X","na`))
  const again = await resolveSource(file('again.json', [...(await traceOfRun(cut))].join('')))
  const { health } = await loadProfile(again)
  expect(health).toMatchObject([{ kind: 'truncated', withholds: expect.arrayContaining(['price']) }])
  expect(health).toEqual((await loadProfile(cut)).health)
})

it('refuses a span file that is damaged, or of a later version', async () => {
  const id = await resolveSource(file('versioned.json', traceOf('versioned')))
  const bytes = readFileSync(spanFilePath(id))
  truncateSync(spanFilePath(id), bytes.length - 1)
  lastSpans.clear()
  await expect(loadProfile(id)).rejects.toThrow(/damaged/)
  writeFileSync(spanFilePath(id), bytes.fill(3, 8, 9))
  await expect(loadProfile(id)).rejects.toThrow(/newer Lapbook/)
})

it('has nsys convert a report when it is on PATH', async () => {
  const database = file(
    'converted.sqlite',
    sqliteFile({ NVTX_EVENTS: [{ start: 0, end: 9000, text: 'main', globalTid: 5 }] }),
  )
  mkdirSync(join(home, 'bin'))
  chmodSync(
    file('bin/nsys', `#!/bin/sh\n[ "$1 $2 $3 $4" = "export --type sqlite --output" ] && cp '${database}' "$5"`),
    0o755,
  )
  const env = { PATH: `${join(home, 'bin')}:${process.env.PATH}` }
  const { runs } = await cliJson(['import', file('run.nsys-rep', 'NVIDIA Tegra Profiler Report\0')], { env })
  expect(outline(await loadProfile(runs[0].id))).toEqual(['thread 5: main 0+9'])
})

it("imports a runner's events once, and exports the fit and lap lines as traces", async () => {
  const runner = spawn(process.execPath, [programPath('runner')])
  runner.stdin.end(
    JSON.stringify({
      kind: 'fit',
      spec: { data: { type: 'synthetic', rows: 500, columns: 8 }, settings: { rounds: 3 } },
    }),
  )
  const events = Buffer.concat(await runner.stdout.toArray())
  const id = await resolveSource(file('events.gz', gzipSync(events)))
  expect((await importFile(file('events.ndjson', events))).runs).toMatchObject([{ id, kind: 'fit', isNew: false }])

  const output = join(home, 'fit.json.gz')
  await cliJson(['export-trace', id, '--output', output])
  expect(JSON.parse(gunzipSync(readFileSync(output))).traceEvents.filter(({ name }) => name === 'round')).toHaveLength(
    3,
  )
  const { traceEvents } = await cliJson(['export-trace', file('laps.log', 'grow-profile: find=2s split=1s')])
  expect(traceEvents.at(-1)).toMatchObject({ name: 'split', ts: 2e6, dur: 1e6 })
})
