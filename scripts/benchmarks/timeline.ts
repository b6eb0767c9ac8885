// Times a large run's pages in a real browser, on the built programs: tsx scripts/benchmarks/timeline.ts [SPANS]
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { max } from 'd3'
import { quantile } from 'simple-statistics'
import { formatBytes, formatCount, formatMs } from '@/lib/core/format'
import { cliJson } from '@/lib/testing/run-cli'
import { enterScratchHome, printFigures, timed, withPage, withServer } from './harness'
import { writeSyntheticTrace } from './inputs/synthetic-trace'

const timeMs = async (work: () => Promise<unknown>): Promise<string> => formatMs((await timed(work)).ms)

/** The times between frames while a key is held. */
async function hold(page: Page, key: string, ms: number): Promise<number[]> {
  await page.keyboard.down(key)
  const gaps = await page.evaluate<number[]>(`(async () => {
    const times = [await new Promise(requestAnimationFrame)]
    while (times.at(-1) - times[0] < ${ms}) times.push(await new Promise(requestAnimationFrame))
    return times.slice(1).map((time, index) => time - times[index])
  })()`)
  await page.keyboard.up(key)
  return gaps
}

const home = enterScratchHome()
const trace = join(home, 'trace.json')
const spans = writeSyntheticTrace(trace, { spans: Number(process.argv[2] ?? 5e6) }, true)
const { runs } = await cliJson<{ runs: { id: string }[] }>(['import', trace])
rmSync(trace)

async function measure(page: Page): Promise<void> {
  const windowBytes: number[] = []
  page.on('response', (response) => {
    if (!response.url().includes('/timeline/window')) return
    void response
      .request()
      .sizes()
      .then(
        ({ responseBodySize }) => windowBytes.push(responseBodySize),
        () => undefined,
      )
  })

  const run = `/runs/${runs[0].id}`
  async function openTimeline(): Promise<void> {
    await Promise.all([page.waitForResponse(/timeline\/window/), page.goto(`${run}/timeline`)])
    await page.locator('[aria-busy=false] canvas').waitFor()
  }
  async function openRun(): Promise<void> {
    await page.goto(run)
    await page.getByRole('heading', { name: 'Findings' }).waitFor()
  }
  const openings = {
    [`The page of a run of ${formatCount(spans)} spans, until its findings show`]: await timeMs(openRun),
    'Its timeline, the first time': await timeMs(openTimeline),
    'Its timeline, again': await timeMs(openTimeline),
  }
  // In 16 times, along, in to single kernels, and back along them.
  const frames = [
    await hold(page, 'w', 800),
    await hold(page, 'd', 3000),
    await hold(page, 'w', 1600),
    await hold(page, 'a', 3000),
  ]
  printFigures({
    ...openings,
    'A frame while zooming or panning, 95th percentile': formatMs(quantile(frames.flat(), 0.95)),
    'The largest answer for a window': formatBytes(max(windowBytes)),
  })
}

await withServer(home, (server) => withPage(server, measure))
