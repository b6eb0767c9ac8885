import { renderFacts, renderTable } from '@/lib/platform/terminal/table'
import { keptOf, type Tried, type Tune } from '../report'
import { nameOf } from '../spec'
import { describeEdit, factsOf, formatAmount, STATE_WORDS } from '../wording'

const indented = (text: string): string => text.replace(/^/gm, '  ')

const describeKept = (fix: Tried): string =>
  [describeEdit(fix), indented([fix.change, ...fix.remarks].join('\n'))].join('\n')

export function describeTune(tune: Tune, ...last: (string | false | undefined)[]): string {
  const { id, sentence, levers, campaignId, remarks } = tune
  const kept = keptOf(tune)
  const prices = renderTable(levers, [
    { header: 'fix', cell: nameOf },
    { header: 'priced', cell: formatAmount, align: 'right' },
    { header: 'measured', cell: (fix) => formatAmount(fix.measured), align: 'right' },
    { header: 'result', cell: (fix) => STATE_WORDS[fix.state] },
  ])
  const failed = levers.filter(({ state, measured }) => state === 'refuted' && (!measured || measured.lowMs > 0))
  return [
    `${id}  ${sentence}`,
    kept.length > 0 && `What to change:\n${indented(kept.map(describeKept).join('\n'))}`,
    kept.length > 0 && renderFacts(factsOf(tune)),
    levers.length > 0 && [prices, ...failed.map((fix) => `${nameOf(fix)}: ${fix.why}`)].join('\n'),
    [
      ...remarks,
      kept.length === 0 && tune.runs.before && `Where the time goes: lapbook explain ${tune.runs.before}`,
      campaignId && `Its levers and benches: lapbook campaigns ${campaignId}`,
      ...last,
    ]
      .filter(Boolean)
      .join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n')
}
