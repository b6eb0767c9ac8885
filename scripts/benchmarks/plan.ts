// Times `lapbook plan --json` as a whole process, on each graph shape: npx tsx scripts/benchmarks/plan.ts [TASKS] [RUNS]
import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { median } from 'simple-statistics'
import { renderTable } from '@/lib/cli/table'
import { formatCount, formatPercent, formatSeconds, signed } from '@/lib/format'
import { programPath } from '@/lib/paths'
import { STRATEGIES, type Strategy } from '@/lib/sync/graph-schema'
import type { PlanReport } from '@/lib/sync/report'
import { SHAPES } from '@/lib/sync/shapes'

const tasks = Number(process.argv.at(2) ?? 100_000)
const runs = Number(process.argv.at(3) ?? 3)

function timePlan(path: string, strategy: Strategy): { seconds: number; report: PlanReport } {
  const times: number[] = []
  let output = ''
  while (times.length < runs) {
    const start = performance.now()
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [programPath('cli'), 'plan', path, '--strategy', strategy, '--json'],
      { maxBuffer: 2 ** 30 },
    )
    times.push((performance.now() - start) / 1e3)
    if (status !== 0 && status !== 1) throw new Error(stderr.toString())
    output = stdout.toString()
  }
  return { seconds: median(times), report: JSON.parse(output) as PlanReport }
}

const folder = mkdtempSync(join(tmpdir(), 'lapbook-plan-'))
const rows = Object.entries(SHAPES).flatMap(([shape, make]) => {
  const path = join(folder, `${shape}.json`)
  writeFileSync(path, JSON.stringify(make(tasks)))
  return STRATEGIES.map((strategy) => ({ shape, ...timePlan(path, strategy) }))
})
rmSync(folder, { recursive: true })

console.log(
  renderTable(rows, [
    { header: 'shape', cell: ({ shape }) => shape },
    { header: 'edges', align: 'right', cell: ({ report }) => formatCount(report.edgeCount) },
    { header: 'strategy', cell: ({ report }) => report.strategy },
    { header: 'time', align: 'right', cell: ({ seconds }) => formatSeconds(seconds) },
    { header: 'peak', align: 'right', cell: ({ report }) => `${report.peakSlots} of ${report.budget}` },
    {
      header: 'path on ideal',
      align: 'right',
      cell: ({ report }) => signed(report.criticalPathUs / report.idealUs - 1, formatPercent),
    },
  ]),
)
