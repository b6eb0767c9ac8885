import { spawnSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statfsSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { afterAll, expect, test, vi } from 'vitest'
import { pidOf } from '@/lib/core/processes'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import { isSound } from './backup/archive'

const [disk, elsewhere] = [1, 2].map(() => mkdtempSync(join(tmpdir(), 'lapbook-disk-')))
const canMount = spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=24m', 'tmpfs', disk]).status === 0
const home = join(disk, 'home')
const options = { env: { LAPBOOK_HOME: home, LAPBOOK_POD_LOCK: home } }
const lapbook = (...args) => cliJson(args, options)
const filler = join(disk, 'filler')

function fillDisk() {
  const { bavail, bsize } = statfsSync(disk)
  try {
    appendFileSync(filler, Buffer.alloc(bavail * bsize))
  } catch {
    // Something else took the last of it.
  }
}

afterAll(() => {
  if (canMount) spawnSync('umount', ['--lazy', disk])
  for (const folder of [disk, elsewhere]) rmSync(folder, { recursive: true, force: true })
})

test.runIf(canMount)('on a full disk a write says so, and reading, backing up and deleting work', async () => {
  const { runs } = await lapbook('import', 'examples/planted/level-loop.json.gz')
  const event = (_, ts) => ({ ph: 'X', name: 'step', pid: 1, tid: 1, ts, dur: 1 })
  const trace = join(elsewhere, 'large.json')
  writeFileSync(trace, JSON.stringify(Array.from({ length: 100_000 }, event)))
  fillDisk()

  expect(await runCli(['import', trace], options)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^lapbook: The disk is full/),
  })
  expect((await lapbook('runs')).total).toBe(1)
  expect((await lapbook('backup', join(elsewhere, 'backup.tgz'))).files).toBe(1)
  await lapbook('runs', 'delete', runs[0].id)

  rmSync(filler)
  await lapbook('import', trace)
  expect(readFileSync(join(home, 'reserve')).length).toBeGreaterThan(0)
})

test.runIf(canMount)('a model that does not fit leaves the one that was there whole', async () => {
  const model = join(disk, 'model.json')
  writeFileSync(model, 'the earlier model')
  fillDisk()
  const fit = ['fit', '--synthetic=2000x8', '--rounds=20', '--save', model]
  const { code, stderr } = await runCli(fit, { env: { ...options.env, LAPBOOK_HOME: elsewhere } })
  expect([code, readFileSync(model, 'utf8')]).toEqual([3, 'the earlier model'])
  expect(stderr).toMatch(/The disk is full/)
  rmSync(filler)
})

test.runIf(canMount)('once the reserve is spent and the disk is full again, all can still be read', async () => {
  rmSync(join(home, 'reserve'))
  fillDisk()
  const { runs } = await lapbook('runs')
  expect((await lapbook('explain', runs[0].id, '--skip-rounds=1')).laps.length).toBeGreaterThan(0)
  expect((await lapbook('backup', join(elsewhere, 'second.tgz'))).files).toBe(1)
  await lapbook('ledger', 'export', join(elsewhere, 'export.tgz'))
  expect(await runCli(['decisions', 'add', 'No room', '--status=adopted'], options)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/^lapbook: The disk is full/),
  })
  rmSync(filler)
})

/** As on a busy machine: the job's journal takes all the room, and the reserve too, before its events are stored. */
async function holdUpSupervisor(jobId) {
  const ledger = new Database(join(home, 'ledger.db'), { readonly: true })
  const select = ledger.prepare('SELECT supervisor FROM Job WHERE id = ? AND lastEvent > 20').pluck()
  const pid = pidOf(await vi.waitUntil(() => select.get(jobId), { timeout: 50_000 }))
  ledger.close()
  process.kill(pid, 'SIGSTOP')
  try {
    rmSync(join(home, 'reserve'), { force: true })
    await vi.waitUntil(() => statfsSync(disk).bavail === 0, { timeout: 50_000 })
  } finally {
    process.kill(pid, 'SIGCONT')
  }
}

test.runIf(canMount).each([false, true])(
  'a fit that fills the disk fails with the cause, keeps its laps and can be deleted (far ahead of the ledger: %s)',
  async (isAhead) => {
    const { runId, jobId } = await lapbook('fit', '--synthetic=2000x8', '--rounds=100000', '--threads=1', '--detach')
    if (isAhead) await holdUpSupervisor(jobId)
    const runNow = async () => (await lapbook('runs')).runs.find(({ id }) => id === runId)
    await vi.waitUntil(async () => (await runNow()).status === 'failed', { timeout: 50_000, interval: 1000 })
    expect((await runNow()).error).toMatch(/^The disk is full/)
    expect((await lapbook('explain', runId)).laps.map(({ path }) => path.at(-1))).toContain('round')
    await lapbook('runs', 'delete', runId)
    await lapbook('decisions', 'add', `Room again: ${isAhead}`, '--status=adopted', '--text=So it seems')
    expect(isSound(join(home, 'ledger.db'))).toBe(true)
  },
  120_000,
)
