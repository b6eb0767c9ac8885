import { formatMs } from '@/lib/core/format'
import type { Finding } from '@/lib/explain/explanation'
import { lapWeight } from '@/lib/explain/laps'
import { getExplanation, roundsOfRun } from '@/lib/explain/operations/explanations'
import { formatWhere } from '@/lib/operators/report'
import { hooked } from '@/lib/platform/installed'
import { defineTool } from '@/lib/platform/operations/tool'
import { describeSaving, NO_FIX, type FixReport } from '../fix'
import { fixesOfRun } from '../store/report'

const [MOST_FIXES, MOST_FINDINGS, MOST_LAPS] = [5, 3, 8]

function describeFixes({ fixes, fixBasis }: FixReport): string[] {
  if (!fixBasis) return []
  if (fixes.length === 0) return [NO_FIX]
  const rows = fixes.slice(0, MOST_FIXES).map((fix) => {
    const price = `saves ${describeSaving(fix, fixBasis)}${fix.changesNumerics ? ', changes the numerics' : ''}`
    return `- ${fix.id}: ${price}. ${fix.where ? `${formatWhere(fix.where)}: ` : ''}${fix.change}`
  })
  return [`Fixes, best first, each row priced by itself against ${formatMs(fixBasis.roundMs)}:`, ...rows]
}

const describeFinding = ({ headline, scales }: Finding): string =>
  `- ${headline}${scales.length > 0 ? ` To price it: ${JSON.stringify(scales)}` : ''}`

export const explain = defineTool(getExplanation, {
  description:
    'Where the time of a run went, and what to change in the program, each fix with its line and its saving.',
  input: roundsOfRun.extend({ id: roundsOfRun.shape.id.describe("a run's id") }).strict(),
  async answer({ conclusion, findings, withheld, laps }, { id, ...rounds }) {
    const longest = laps.filter(({ parent }) => parent !== null).sort((a, b) => lapWeight(b) - lapWeight(a))
    const headlines = await Promise.all((await hooked('runHeadline')).map((hook) => hook({ runId: id, ...rounds })))
    return [
      ...headlines.flat(),
      conclusion,
      ...describeFixes(await fixesOfRun({ runId: id, ...rounds })),
      findings.length > 0 && 'Findings:',
      ...findings.slice(0, MOST_FINDINGS).map(describeFinding),
      ...withheld,
      longest.length > 0 && 'Longest laps, over the whole run as profiled:',
      ...longest
        .slice(0, MOST_LAPS)
        .map((lap) => `- ${lap.scaleName}: host ${formatMs(lap.totalMs)}, device ${formatMs(lap.deviceMs)}`),
    ]
  },
})
