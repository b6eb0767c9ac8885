import { formatMs } from '@/lib/core/format'
import type { RunReportSection, SectionRequest } from '@/lib/explain/sections'
import { formatWhere } from '@/lib/operators/report'
import { lengthBar, type Block } from '@/lib/platform/report'
import { formatFixRange, NO_FIX, type FixReport } from '../fix'
import { fixesOfRun } from '../store/report'

function blocksOf({ fixes, fixBasis }: FixReport): Block[] {
  if (!fixBasis) return []
  if (fixes.length === 0) return [NO_FIX]
  const rows = fixes.map((fix) => ({
    cells: [fix.title, fix.changesNumerics ? 'yes' : 'no', formatMs(fix.savedMs), formatFixRange(fix)],
    bar: lengthBar(fix.savedMs),
  }))
  return [
    `Each row is priced by itself against ${fixBasis.rounds > 1 ? 'a round' : 'a run'} of ${formatMs(fixBasis.roundMs)} without the profiler, so the savings do not add up.`,
    { header: ['Fix', 'Changes numerics', 'Saves', 'Range'], alignment: 'llrr', rows },
    ...fixes.flatMap(({ title, where, change, evidence }) => [
      { subheading: title },
      where ? `\`${formatWhere(where)}\`: ${change}` : change,
      evidence,
    ]),
  ]
}

export async function runReportSection(request: SectionRequest): Promise<RunReportSection> {
  return { heading: 'Fixes', leads: true, blocks: blocksOf(await fixesOfRun(request)) }
}
