// Times the workbench itself, on the built programs: tsx scripts/benchmarks/workbench.ts
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { median, quantile } from 'simple-statistics'
import { renderFacts } from '@/lib/cli/table'
import { formatMs } from '@/lib/format'
import { ledger } from '@/lib/ledger/client'
import { Journal } from '@/lib/runner/journal'
import { parseEvents } from '@/lib/runner/protocol'
import { cancelJob, followJob } from '@/lib/supervisor/jobs'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import { startServer, type TestServer } from '@/lib/testing/start-server'

const RUNS = 10_000
const VIEWERS = 50
const WATCH_MS = 8000

async function medianMs(repeats: number, work: () => Promise<unknown>): Promise<string> {
  const samples: number[] = []
  for (let repeat = 0; repeat <= repeats; repeat++) {
    const start = performance.now()
    await work()
    samples.push(performance.now() - start)
  }
  return formatMs(median(samples.slice(1)))
}

async function addRuns(): Promise<void> {
  const data = Array.from({ length: RUNS }, (_, index) => ({
    id: `r${index}`,
    kind: index % 3 === 0 ? 'kineto' : 'fit',
    name: `run ${(index * 7919) % RUNS}`,
    wallMs: (index * 104_729) % 5000,
    createdAt: new Date(index * 60_000),
  }))
  await ledger().run.createMany({ data })
}

/** Does what a run's page does: on each change it asks for the fit again. Gives when it first saw each round. */
async function watch(server: TestServer, runId: string): Promise<Map<number, number>> {
  const seenAt = new Map<number, number>()
  const end = Date.now() + WATCH_MS
  const { body } = await server.fetch('/api/live')
  for await (const message of body as unknown as AsyncIterable<Uint8Array>) {
    if (!Buffer.from(message).includes(`run:${runId}`)) continue
    const fit = (await (await server.fetch(`/api/runs/${runId}/fit`)).json()) as { rounds: { count: number } }
    while (seenAt.size < fit.rounds.count) seenAt.set(seenAt.size + 1, Date.now())
    if (Date.now() > end) break
  }
  return seenAt
}

/** From a round's entry in the runner's journal until a viewer holds it. */
async function liveLag(server: TestServer, viewers: number): Promise<string> {
  const fit = ['fit', '--synthetic', '300kx50', '--rounds', '100000', '--threads', '1', '--detach']
  const { runId, jobId } = await cliJson<{ runId: string; jobId: string }>(fit)
  while ((await ledger().round.count({ where: { runId } })) === 0) await sleep(50)
  const settled = Date.now() + 1000
  const views = await Promise.all(Array.from({ length: viewers }, () => watch(server, runId)))
  const lags: number[] = []
  for await (const lines of new Journal(jobId).follow(() => false)) {
    const rounds = parseEvents(lines).filter(({ type, at }) => type === 'fit-round' && at > settled)
    for (const { round, at } of rounds) lags.push(...views.flatMap((view) => (view.get(round as number) ?? NaN) - at))
  }
  await followJob((await cancelJob(jobId)).id)
  const seen = lags.filter(Number.isFinite)
  return `median ${formatMs(median(seen))}, 95th percentile ${formatMs(quantile(seen, 0.95))}`
}

const home = mkdtempSync(join(tmpdir(), 'lapbook-benchmark-'))
Object.assign(process.env, { LAPBOOK_HOME: home, LAPBOOK_POD_LOCK: home })
await addRuns()
const server = await startServer({ home })
const get = (path: string) => async (): Promise<string> => (await server.fetch(path)).text()
try {
  const figures = {
    'lapbook --version': await medianMs(9, () => runCli(['--version'])),
    'lapbook runs': await medianMs(9, () => cliJson(['runs'])),
    'lapbook fit, one tiny round': await medianMs(5, () => cliJson(['fit', '--synthetic', '1000x8', '--rounds', '1'])),
    'GET /api/runs': await medianMs(21, get('/api/runs')),
    'searched, sorted, page 40': await medianMs(21, get('/api/runs?search=7&sort=wallMs&page=40')),
    'GET /runs': await medianMs(21, get('/runs')),
    'round to 1 viewer': await liveLag(server, 1),
    [`round to ${VIEWERS} viewers`]: await liveLag(server, VIEWERS),
  }
  console.log(renderFacts(figures))
} finally {
  await server.stop()
  rmSync(home, { recursive: true, force: true, maxRetries: 5 })
}
