// Times `lapbook explain FILE`, which imports, stores and explains, on the built programs:
// tsx scripts/benchmarks/import.ts [CASE...]
// A case is a size in MB, that with `.gz` or `.compact`, or a plain JSON trace of your own.
import { execFileSync, spawnSync } from 'node:child_process'
import { rmSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { formatBytes, formatCount, formatSeconds } from '@/lib/core/format'
import { programPath } from '@/lib/core/paths'
import type { Imported } from '@/lib/profile/imported'
import { cliJson } from '@/lib/testing/run-cli'
import { enterScratchHome, printRows, timed } from './harness'
import { writeSyntheticTrace } from './inputs/synthetic-trace'

const CASES = ['1', '150', '600', '600.gz', '600.compact', '2000']
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))'

function prepare(name: string, folder: string): { title: string; path: string; bytes: number; spans?: number } {
  const [, megabytes, variant] = /^(\d+)(\.gz|\.compact)?$/.exec(name) ?? []
  if (!megabytes)
    return { title: `${basename(name)}, ${formatBytes(statSync(name).size)}`, path: name, bytes: statSync(name).size }
  const path = join(folder, 'trace.json')
  const spans = writeSyntheticTrace(path, { bytes: 1e6 * Number(megabytes) }, variant === '.compact')
  const { size: bytes } = statSync(path)
  if (variant === '.gz') execFileSync('gzip', ['-1', path])
  const title = formatBytes(bytes) + (variant ? `, ${variant === '.gz' ? 'gzipped' : 'compact'}` : '')
  return { title, path: variant === '.gz' ? `${path}.gz` : path, bytes, spans }
}

async function measure(name: string): Promise<Record<string, string>> {
  const folder = enterScratchHome()
  const { title, path, bytes, spans } = prepare(name, folder)
  execFileSync('sync', [path])

  const words = ['--import', REPORT_PEAK, programPath('cli'), 'explain', path, '--json']
  const { result, ms } = await timed(() =>
    spawnSync(process.execPath, words, { stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8' }),
  )
  const { status, stderr } = result
  if (status !== 0) throw new Error(stderr)
  const spanCount = spans ?? (await cliJson<Imported>(['import', path])).runs[0].spanCount
  // Now and not at exit, since the cases together would take gigabytes.
  rmSync(folder, { recursive: true })
  return {
    Trace: title,
    Spans: formatCount(spanCount),
    Time: formatSeconds(ms / 1000),
    'JSON a second': `${formatBytes((1000 * bytes) / ms)}/s`,
    'Peak memory': formatBytes(1024 * Number(/peak (\d+)/.exec(stderr)?.[1])),
  }
}

const rows = []
for (const name of process.argv.length > 2 ? process.argv.slice(2) : CASES) rows.push(await measure(name))
printRows(rows, 1)
