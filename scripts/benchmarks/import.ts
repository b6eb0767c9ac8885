// Times `lapbook explain FILE`, which imports, stores and explains, on the built programs:
// tsx scripts/benchmarks/import.ts [CASE...]
// A case is a size in MB, that with `.gz` or `.compact`, or a trace of your own. With HTA_PYTHON naming a Python that
// has Holistic Trace Analysis, that is timed on each file too.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { renderTable } from '@/lib/cli/table'
import { formatBytes, formatCount, formatSeconds, MISSING } from '@/lib/format'
import { programPath } from '@/lib/paths'
import { writeSyntheticTrace } from './synthetic-trace'

const CASES = ['1', '150', '600', '600.gz', '600.compact', '1200', '2000']
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))'
const HTA = `
import resource, sys
from hta.trace_analysis import TraceAnalysis
TraceAnalysis(trace_dir=sys.argv[1]).get_temporal_breakdown(visualize=False)
print("peak", max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)), file=sys.stderr)`

interface Timing {
  seconds: number
  peakBytes: number
}

function time(command: string, args: string[], env: Record<string, string> = {}): Timing {
  const start = performance.now()
  const { status, stderr } = spawnSync(command, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  })
  if (status !== 0) throw new Error(stderr)
  return { seconds: (performance.now() - start) / 1000, peakBytes: 1024 * Number(/peak (\d+)/.exec(stderr)?.[1]) }
}

function measure(
  name: string,
  folder: string,
): { name: string; bytes: number; spans?: number; ours: Timing; hta?: Timing } {
  const traces = join(folder, 'traces')
  mkdirSync(traces)
  const synthetic = /^(\d+)(\.gz|\.compact)?$/.exec(name)
  let path = join(traces, 'trace.json')
  if (!synthetic) symlinkSync(resolve(name), path)
  const spans = synthetic
    ? writeSyntheticTrace(path, { bytes: 1e6 * Number(synthetic[1]) }, synthetic[2] === '.compact')
    : undefined
  const { size: bytes } = statSync(path)
  if (synthetic?.[2] === '.gz') {
    execFileSync('gzip', ['-1', path])
    path += '.gz'
  }
  execFileSync('sync', [path])

  const home = { LAPBOOK_HOME: join(folder, 'home'), LAPBOOK_POD_LOCK: folder }
  const ours = time(process.execPath, ['--import', REPORT_PEAK, programPath('cli'), 'explain', path, '--json'], home)
  const python = process.env.HTA_PYTHON
  return { name: basename(name), bytes, spans, ours, hta: python ? time(python, ['-c', HTA, traces]) : undefined }
}

const rows = (process.argv.length > 2 ? process.argv.slice(2) : CASES).map((name) => {
  const folder = mkdtempSync(join(tmpdir(), 'lapbook-benchmark-'))
  try {
    return measure(name, folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
})

const describe = (bytes: number, timing?: Timing): string =>
  timing
    ? `${formatSeconds(timing.seconds)}, ${formatBytes(bytes / timing.seconds)}/s, peak ${formatBytes(timing.peakBytes)}`
    : MISSING
console.log(
  renderTable(rows, [
    { header: 'case', cell: ({ name }) => name },
    { header: 'JSON', cell: ({ bytes }) => formatBytes(bytes), align: 'right' },
    { header: 'spans', cell: ({ spans }) => formatCount(spans), align: 'right' },
    { header: 'Lapbook', cell: ({ bytes, ours }) => describe(bytes, ours) },
    { header: 'HTA', cell: ({ bytes, hta }) => describe(bytes, hta) },
  ]),
)
