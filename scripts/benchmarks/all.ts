// Times every feature through each interface, on a small input, a usual one and one ten times that, and prints Markdown:
// npm run bench [-- PART...], where a part is a key of FEATURES, or `live`.
import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { median, quantile } from 'simple-statistics'
import { entryOf, largest } from '@/lib/core/collections'
import { messageOf } from '@/lib/core/errors'
import { formatCount, formatMs, formatSeconds } from '@/lib/core/format'
import '@/lib/features'
import { closeLedger } from '@/lib/platform/ledger/client'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import type { TestServer } from '@/lib/testing/start-server'
import { FEATURES } from './features'
import { enterScratchHome, medianMs, printFigures, printRows, withAgent, withPage, withServer } from './harness'
import { liveLags } from './live-lag'
import { INTERFACES, measure, type Clients, type Timings } from './measure'
import type { Feature } from './use'

const parts = process.argv.length > 2 ? process.argv.slice(2) : [...Object.keys(FEATURES), 'live']
const unknown = parts.find((part) => part !== 'live' && !(part in FEATURES))
if (unknown) throw new Error(`${unknown} is none of ${Object.keys(FEATURES).join(', ')} and live.`)

const rows = new Map<string, { feature: Feature; bySize: Timings[] }>()

/** A use that fails costs only its own cells. */
async function timeFeature(feature: Feature, step: number, clients: Clients): Promise<void> {
  const size = feature.sizes[step]
  for await (const use of feature.uses(size, clients)) {
    console.error(`${formatSeconds(process.uptime())}: ${use.name}, ${formatCount(size)} ${feature.unit}`)
    const { bySize } = entryOf(rows, use.name, () => ({ feature, bySize: [] }))
    bySize[step] = await measure(use, clients).catch((error: unknown) => {
      console.error(`It failed: ${messageOf(error)}`)
      process.exitCode = 1
      return {}
    })
  }
}

/** Each size has a data folder of its own, which all features share. */
async function timeSize(features: Feature[], step: number): Promise<void> {
  const home = enterScratchHome()
  const project = join(home, 'project')
  mkdirSync(project)
  const timeAll = async (clients: Clients): Promise<void> => {
    for (const feature of features) await timeFeature(feature, step, clients)
  }
  await withServer(
    home,
    (server) =>
      withPage(server, (browser) =>
        withAgent(project, (callTool) => timeAll({ home, project, server, browser, callTool })),
      ),
    project,
  )
  await closeLedger()
}

function printFeatures(): void {
  const inMs = (all: (number | undefined)[]): string =>
    all.some((ms) => ms !== undefined) ? all.map(formatCount).join(' / ') : ''
  printRows(
    [...rows].map(([name, { feature, bySize }], at, all) => ({
      Feature: name,
      Inputs: all[at - 1]?.[1].feature === feature ? '' : `${inMs(feature.sizes)} ${feature.unit}`,
      ...Object.fromEntries(INTERFACES.map((key) => [key, inMs(bySize.map((timings) => timings[key]))])),
    })),
    2,
  )
  const stalls = [...rows].flatMap(([name, { feature, bySize }]) =>
    bySize.map(({ stall = 0 }, step) => ({ stall, use: `${name} (${inMs([feature.sizes[step]])} ${feature.unit})` })),
  )
  const worst = largest(stalls, ({ stall }) => stall)
  if (worst?.stall)
    console.log(`The longest that a trivial request waited was ${formatMs(worst.stall)}, behind ${worst.use}.\n`)
}

async function timeFixedCosts(): Promise<void> {
  const time = async (work: () => unknown): Promise<string> => formatMs(await medianMs(9, work))
  printFigures({
    'Node alone': await time(() => execFileSync(process.execPath, ['-e', ''])),
    '`lapbook --version`': await time(() => runCli(['--version'])),
    '`lapbook runs`': await time(() => cliJson(['runs'])),
    'A fit of one tiny round': await time(() => cliJson(['fit', '--synthetic', '1000x8', '--rounds', '1'])),
  })
}

async function lagOf(server: TestServer, viewers: number): Promise<Record<string, string>> {
  const { lagsMs, missed } = await liveLags(server, viewers)
  return {
    Viewers: String(viewers),
    Median: formatMs(median(lagsMs)),
    '95th percentile': formatMs(quantile(lagsMs, 0.95)),
    'Rounds missed': `${missed} of ${formatCount(lagsMs.length + missed)}`,
  }
}

for (const step of [0, 1, 2]) {
  const features = Object.entries(FEATURES).filter(([name, { sizes }]) => parts.includes(name) && step < sizes.length)
  if (features.length > 0)
    await timeSize(
      features.map(([, feature]) => feature),
      step,
    )
}
printFeatures()

if (parts.includes('live')) {
  const home = enterScratchHome()
  await timeFixedCosts()
  printRows(await withServer(home, async (server) => [await lagOf(server, 1), await lagOf(server, 50)]), 0)
}
