// Times a large run's pages in a real browser, on the built programs: tsx scripts/benchmarks/timeline.ts [SPANS]
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium, type Page } from '@playwright/test'
import { max, median, quantile } from 'd3'
import { renderFacts } from '@/lib/cli/table'
import { formatBytes, formatCount, formatMs } from '@/lib/format'
import { cliJson } from '@/lib/testing/run-cli'
import { startServer } from '@/lib/testing/start-server'
import { chromiumPath } from '../chromium'
import { writeSyntheticTrace } from './synthetic-trace'

async function timeMs(work: () => Promise<unknown>): Promise<string> {
  const start = performance.now()
  await work()
  return formatMs(performance.now() - start)
}

/** The times between frames while a key is held. */
async function hold(page: Page, key: string, ms: number): Promise<string> {
  await page.keyboard.down(key)
  const gaps = await page.evaluate<number[]>(`(async () => {
    const times = [await new Promise(requestAnimationFrame)]
    while (times.at(-1) - times[0] < ${ms}) times.push(await new Promise(requestAnimationFrame))
    return times.slice(1).map((time, index) => time - times[index])
  })()`)
  await page.keyboard.up(key)
  return `median ${formatMs(median(gaps))}, 95th percentile ${formatMs(quantile(gaps, 0.95))} a frame`
}

const home = mkdtempSync(join(tmpdir(), 'lapbook-benchmark-'))
Object.assign(process.env, { LAPBOOK_HOME: home, LAPBOOK_POD_LOCK: home })
const trace = join(home, 'trace.json')
const spans = writeSyntheticTrace(trace, { spans: Number(process.argv[2] ?? 5e6) }, true)
const { runs } = await cliJson<{ runs: { id: string }[] }>(['import', trace])
rmSync(trace)

const server = await startServer({ home })
const browser = await chromium.launch({ executablePath: chromiumPath() })
try {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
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
  await page.goto(`${server.origin}/runs?token=${server.token}`)
  const run = `${server.origin}/runs/${runs[0].id}`
  async function openTimeline(): Promise<void> {
    await Promise.all([page.waitForResponse(/timeline\/window/), page.goto(`${run}/timeline`)])
    await page.locator('[aria-busy=false] canvas').waitFor()
  }
  const figures = {
    spans: formatCount(spans),
    "the run's page, until its findings show": await timeMs(async () => {
      await page.goto(run)
      await page.getByRole('heading', { name: 'Findings' }).waitFor()
    }),
    'the timeline, first time': await timeMs(openTimeline),
    'the timeline, again': await timeMs(openTimeline),
    'zooming in 16 times': await hold(page, 'w', 800),
    'panning there': await hold(page, 'd', 3000),
    'zooming in to single kernels': await hold(page, 'w', 1600),
    'panning there, with arrows': await hold(page, 'a', 3000),
    'largest answer for a window': formatBytes(max(windowBytes)),
  }
  console.log(renderFacts(figures))
} finally {
  await browser.close()
  await server.stop()
  rmSync(home, { recursive: true, force: true, maxRetries: 5 })
}
