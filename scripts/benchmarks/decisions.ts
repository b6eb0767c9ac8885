// Times the ledger's lists and search through the built server: tsx scripts/benchmarks/decisions.ts
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { randomLcg } from 'd3'
import { median, quantile } from 'simple-statistics'
import { renderTable } from '@/lib/cli/table'
import { emptyBundle, type Bundle } from '@/lib/decisions/export/bundle'
import { DECISION_STATUSES, type Stamp } from '@/lib/decisions/records'
import { formatMs } from '@/lib/format'
import { ledger } from '@/lib/ledger/client'
import { mergeBundle } from '@/lib/ledger/decisions/transfer'
import { cliJson } from '@/lib/testing/run-cli'
import { scriptedBench } from '@/lib/testing/scripted-bench'
import { startServer } from '@/lib/testing/start-server'

const RUNS = 10_000
const DECISIONS = 5000
const CAMPAIGNS = 100
const LEVERS = 1000
const REPEATS = 21

const TOPICS = 'the kernel copy stream pinned buffer histogram launch memory staging gradient wait upload fuse'.split(
  ' ',
)
const random = randomLcg(6)

/** As in real text, a word's frequency falls with its rank, so the first few are in nearly every decision. */
function words(count: number): string {
  const ranks = Array.from({ length: count }, () => Math.floor(20_000 ** random()) - 1)
  return ranks.map((rank) => TOPICS[rank] ?? `w${rank.toString(36)}`).join(' ')
}

const stamp = (second: number): Stamp => ({ author: 'benchmark', at: new Date(second * 1000).toISOString() })

function largeLedger(): Bundle {
  const bundle = emptyBundle()
  for (let index = 0; index < CAMPAIGNS; index++) {
    const versions = [{ id: `vc${index}`, ...stamp(index), changes: { name: words(4), targetMs: 500 } }]
    bundle.campaigns.push({
      id: `c${index}`,
      baselineMs: 1000,
      baselineRun: null,
      rounds: 1,
      ...stamp(index),
      versions,
    })
  }
  for (let index = 0; index < LEVERS; index++) {
    const bench = scriptedBench({ before: 1, after: 1 - random() / 20, pairs: 12 })
    const price = { lowMs: 20, savedMs: 30, highMs: 40 }
    bundle.benches.push(bench)
    bundle.levers.push({
      id: `l${index}`,
      campaignId: `c${index % CAMPAIGNS}`,
      title: words(6),
      notes: words(30),
      pricing: {
        price,
        method: 'typed',
        arithmetic: words(20),
        sources: [],
        lap: null,
        changes: [],
        unpriceable: null,
      },
      criterion: { measuredUnderMs: 20 },
      replaces: null,
      ...stamp(index),
      events: [
        { id: `er${index}`, kind: 'registration', ...stamp(index) },
        { id: `ea${index}`, kind: 'attempt', ...stamp(index + 1), benchId: bench.id },
      ],
    })
  }
  for (let number = 1; number <= DECISIONS; number++) {
    const status = DECISION_STATUSES[number % DECISION_STATUSES.length]
    const changes = { title: words(8), status, text: words(250), rejected: [words(20)], reopen: words(15) }
    const links = number < LEVERS ? [`l${number}`] : []
    const versions = [{ id: `vd${number}`, basedOn: null, ...stamp(number), reason: '', changes, links }]
    bundle.decisions.push({ id: `d${number}`, number, ...stamp(number), versions })
  }
  return bundle
}

const PATHS = [
  '/api/runs',
  '/api/runs?search=7&sort=wallMs&page=40',
  '/api/decisions',
  '/api/decisions?status=refuted&page=20',
  '/api/decisions?search=w3k7',
  '/api/decisions?search=pinned+staging',
  '/api/decisions?search="the+kernel"&status=refuted',
  '/api/decisions?search=the',
  '/api/decisions?search=w',
  '/api/refutations?like=Fuse+the+histogram+kernel+with+its+pinned+staging+copy',
  '/api/decisions/500',
  '/api/campaigns?pageSize=25',
  '/api/campaigns/c7',
  '/api/calibration',
]

async function timed(
  name: string,
  repeats: number,
  work: () => Promise<unknown>,
): Promise<{ name: string; ms: number[] }> {
  const ms: number[] = []
  for (let repeat = 0; repeat < repeats; repeat++) {
    const start = performance.now()
    await work()
    ms.push(performance.now() - start)
  }
  return { name, ms }
}

const home = mkdtempSync(join(tmpdir(), 'lapbook-benchmark-'))
Object.assign(process.env, { LAPBOOK_HOME: home, LAPBOOK_POD_LOCK: home })
await ledger().run.createMany({
  data: Array.from({ length: RUNS }, (_, index) => ({
    id: `r${index}`,
    kind: 'kineto',
    name: words(4),
    wallMs: random() * 5000,
  })),
})
await mergeBundle(largeLedger())
const server = await startServer({ home })
try {
  const rows = []
  for (const path of PATHS) {
    async function get(): Promise<void> {
      const response = await server.fetch(path)
      const body = await response.text()
      if (!response.ok) throw new Error(`${path}: ${body}`)
    }
    await get()
    rows.push(await timed(path, REPEATS, get))
  }
  const [folder, env] = [join(home, 'export'), { LAPBOOK_HOME: join(home, 'other') }]
  rows.push(await timed('lapbook decisions --search', 5, () => cliJson(['decisions', '--search', 'pinned staging'])))
  rows.push(await timed('lapbook ledger export', 1, () => cliJson(['ledger', 'export', folder])))
  rows.push(await timed('lapbook ledger import', 1, () => cliJson(['ledger', 'import', folder], { env })))
  rows.push(await timed('lapbook ledger import, again', 1, () => cliJson(['ledger', 'import', folder], { env })))
  console.log(
    renderTable(rows, [
      { header: 'request', cell: ({ name }) => name },
      { header: 'median', cell: ({ ms }) => formatMs(median(ms)), align: 'right' },
      { header: '95th percentile', cell: ({ ms }) => formatMs(quantile(ms, 0.95)), align: 'right' },
    ]),
  )
} finally {
  await server.stop()
  rmSync(home, { recursive: true, force: true, maxRetries: 5 })
}
