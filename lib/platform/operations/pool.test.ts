import { availableParallelism } from 'node:os'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { descendantsOf } from '@/lib/core/processes'
import { scratchHome } from '@/lib/testing/scratch-home'
import { route } from './router'

scratchHome()

/** A worker makes every report, so it is a worker that answers 404. */
async function statusOfReport(signal?) {
  return (await route(new Request('http://localhost/api/reports/r0', { signal }), ['reports', 'r0'])).status
}

test('a viewer who leaves just as the answer is ready costs the next one nothing', async () => {
  for (let ticks = 0; ticks < 4; ticks++) {
    expect(await statusOfReport()).toBe(404)
    const viewer = new AbortController()
    const left = statusOfReport(viewer.signal)
    for (let tick = 0; tick < ticks; tick++) await setImmediate()
    // The worker answers while the server is too busy to read it.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300)
    const next = statusOfReport()
    viewer.abort()
    expect(await next).toBe(404)
    await left
  }
}, 120_000)

test('more viewers leave than there are workers: the one who stays is answered, and nothing is logged', async () => {
  const logged = vi.spyOn(console, 'error')
  onTestFinished(() => logged.mockRestore())
  const viewers = Array.from({ length: availableParallelism() + 8 }, () => new AbortController())
  const left = viewers.map(({ signal }) => statusOfReport(signal))
  const staying = statusOfReport()
  await setImmediate()
  for (const viewer of viewers) viewer.abort()
  expect(await staying).toBe(404)
  expect(await Promise.all(left)).toContain(499)
  expect(logged).not.toHaveBeenCalled()
}, 120_000)

test('a worker that is killed while it rests or starts takes only its own request along', async () => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => undefined)
  onTestFinished(() => logged.mockRestore())
  const killWorkers = () => descendantsOf(process.pid).forEach((pid) => process.kill(pid, 'SIGKILL'))
  await statusOfReport()
  killWorkers()
  await expect.poll(() => descendantsOf(process.pid), { timeout: 20_000 }).toEqual([])

  const starting = statusOfReport()
  while (descendantsOf(process.pid).length === 0) await sleep(0)
  killWorkers()
  expect(await starting).toBe(500)
  expect(await statusOfReport()).toBe(404)
}, 120_000)
