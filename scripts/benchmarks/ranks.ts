// Imports a data-parallel job's ranks as one run, opens its pages and prices it, on the built programs:
// tsx scripts/benchmarks/ranks.ts [--megabytes 50] [--no-pages] [RANKS...]
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import type { Page } from '@playwright/test'
import * as z from 'zod'
import { sumOf } from '@/lib/core/collections'
import { formatBytes, formatMs, formatSeconds } from '@/lib/core/format'
import { programPath } from '@/lib/core/paths'
import { enterScratchHome, printRows, timed, withPage, withServer } from './harness'
import { STRAGGLER, writeSyntheticJob } from './inputs/synthetic-job'

type Row = Record<string, string>

const TICKS_PER_S = 100
const importedSchema = z.object({ runs: z.tuple([z.object({ id: z.string(), conclusion: z.string() })]) })

const { values, positionals } = parseArgs({
  options: { megabytes: { type: 'string', default: '50' }, 'no-pages': { type: 'boolean', default: false } },
  allowPositionals: true,
})

/** The fields of /proc/PID/stat after the program's name. */
const statOf = (pid: number | string): string[] =>
  readFileSync(`/proc/${pid}/stat`, 'utf8')
    .replace(/^.*\) /s, '')
    .split(' ')

/** Of a process and all below it. Pages that they share count once for each. */
function residentBytes(pid: number | string): number {
  try {
    const children = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
      readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' ').filter(Boolean),
    )
    return Number(statOf(pid)[21]) * 4096 + sumOf(children, residentBytes)
  } catch {
    return 0
  }
}

const childrenCpuS = (): number => sumOf(statOf('self').slice(13, 15), Number) / TICKS_PER_S

/** Runs a command. Its CPU time and its peak of memory are with those of its workers. */
async function run(step: string, words: string[]): Promise<{ row: Row; stdout: string }> {
  const before = childrenCpuS()
  const child = spawn(process.execPath, [programPath('cli'), ...words, '--json'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  let peak = 0
  const watch = setInterval(() => (peak = Math.max(peak, residentBytes(child.pid ?? 0))), 50)
  const { result, ms } = await timed(() => Promise.all([text(child.stdout), once(child, 'close')]))
  clearInterval(watch)
  if (child.exitCode !== 0) throw new Error(`${step} failed`)
  const row = {
    step,
    Time: formatMs(ms),
    'CPU time': formatSeconds(childrenCpuS() - before),
    'Peak memory': formatBytes(peak),
  }
  return { row, stdout: result[0] }
}

async function open(page: Page, id: string): Promise<Row[]> {
  async function waitFor(step: string, label: string, path?: string): Promise<Row> {
    const { ms } = await timed(async () => {
      if (path !== undefined) await page.goto(`/runs/${id}${path}`)
      await page.getByLabel(label).first().waitFor()
    })
    return { step, Time: formatMs(ms), 'CPU time': '', 'Peak memory': '' }
  }
  return [
    await waitFor("The run's page", 'Ranks', ''),
    await waitFor("The Ranks tab's heat map", 'How late each rank is', '/ranks'),
    await waitFor('Then its timelines', 'Timelines of the ranks'),
  ]
}

async function measure(worldSize: number): Promise<void> {
  const home = enterScratchHome()
  const bytes = 1e6 * Number(values.megabytes)
  const folder = writeSyntheticJob(join(home, 'job'), worldSize, bytes)
  const imported = await run(`Import, ${formatBytes(bytes * worldSize)}`, ['import', folder])
  const [{ id, conclusion }] = importedSchema.parse(JSON.parse(imported.stdout)).runs
  rmSync(folder, { recursive: true })
  console.error(conclusion)

  const rows = [imported.row]
  const prices = { links: 'link:*=0.5', 'a lap on one rank': `host:data=0@${STRAGGLER}`, 'a lap on all': 'host:data=0' }
  for (const [what, scale] of Object.entries(prices))
    rows.push((await run(`A price of ${what}`, ['price', id, '--scale', scale])).row)
  if (!values['no-pages'])
    rows.push(...(await withServer(home, (server) => withPage(server, (page) => open(page, id)))))
  printRows(
    rows.map(({ step, ...figures }) => ({ [`${worldSize} ranks`]: step, ...figures })),
    1,
  )
  rmSync(home, { recursive: true })
}

for (const count of positionals.length > 0 ? positionals : ['64']) await measure(Number(count))
