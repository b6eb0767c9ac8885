import type { Command } from 'commander'
import { formatMs } from '@/lib/core/format'
import type { Section, SectionRequest } from '@/lib/explain/sections'
import { formatWhere } from '@/lib/operators/report'
import { fromOperation } from '@/lib/platform/operations/command'
import { runIdOfSource } from '@/lib/profile/cli/source'
import { describeSaving, NO_FIX, type FixReport } from './fix'
import { getFixes } from './operations/fixes'
import { fixesOfRun } from './store/report'

function describe({ fixes, fixBasis }: FixReport, { runId, skipRounds }: Omit<SectionRequest, 'load'>): string {
  if (!fixBasis) return 'Fixes are for PyTorch programs, and this run shows none.'
  if (fixes.length === 0) return NO_FIX
  const items = fixes.map((fix) =>
    [
      `${fix.id}: ${fix.title}. Saves ${describeSaving(fix, fixBasis)}${fix.changesNumerics ? '; changes the numerics' : ''}.`,
      fix.where ? `${formatWhere(fix.where)}: ${fix.change}` : fix.change,
      fix.evidence,
    ].join('\n   '),
  )
  const skipped = skipRounds > 0 ? ` --skip-rounds ${skipRounds}` : ''
  return [
    `Fixes, best first, each with what it saves of ${fixBasis.rounds > 1 ? 'a round' : 'a run'} of ${formatMs(fixBasis.roundMs)} without the profiler:`,
    ...items,
    `To keep one as a lever, for a bench to check: lapbook levers add --run ${runId}${skipped} --fix ${fixes[0].id}`,
  ].join('\n\n')
}

export async function explainSection(request: SectionRequest): Promise<Section> {
  const report = await fixesOfRun(request)
  return { fields: report, lead: report.fixes.length > 0 ? describe(report, request) : undefined }
}

export function define(command: Command): void {
  fromOperation(command.argument('<source>', "a run's id, or a file to import"), getFixes, {
    args: ['id'],
    resolve: async ({ id }) => ({ id: await runIdOfSource(id) }),
    text: (report, { id, skipRounds }) => describe(report, { runId: id, skipRounds }),
  })
}
