import { unlessNotFound } from '@/lib/core/errors'
import { formatMs, formatNumber } from '@/lib/core/format'
import { pricedMark, type Step } from '@/lib/decisions/waterfall'
import type { Chart, Report, ReportSubject, Table, Tone } from '@/lib/platform/report'
import { keptOf, type Tune } from '../report'
import { nameOf } from '../spec'
import { getTune } from '../store/tunes'
import { factsOf, formatAmount, lossCurves, placeOf, STATE_WORDS, stepsOf } from '../wording'

const TONES: Record<Step['kind'], Tone> = { total: 'work', landed: 'good', priced: 'wait', gap: 'gap', floor: 'work' }

const waterfall = (steps: Step[]): Table => ({
  header: ['', 'A step'],
  alignment: 'lr',
  rows: steps.map((step) => ({
    cells: [step.label + pricedMark(step), step.figure],
    bar: [{ from: Math.min(step.fromMs, step.toMs), to: Math.max(step.fromMs, step.toMs), tone: TONES[step.kind] }],
  })),
})

const lossChart = (check: NonNullable<Tune['check']>): Chart => ({
  title: 'The loss, as it was and tuned',
  xLabel: 'step',
  formatY: (loss) => formatNumber(loss),
  series: lossCurves(check).map((curve, index) => ({ ...curve, tone: index === 0 ? 'work' : 'good' })),
})

export async function report({ id }: ReportSubject): Promise<Report | undefined> {
  const tune = await getTune(id).catch(unlessNotFound)
  if (!tune) return undefined
  const { check, levers, machine } = tune
  const edits = keptOf(tune).map((fix) => `${[placeOf(fix), fix.title].filter(Boolean).join(': ')}. ${fix.change}`)
  const rows = levers.map((fix) => ({
    cells: [
      nameOf(fix),
      STATE_WORDS[fix.state],
      formatMs(fix.roundMs),
      formatAmount(fix),
      formatAmount(fix.measured),
      fix.why,
    ],
  }))
  const facts = Object.entries(factsOf(tune)).map(([label, text]) => text && `${label}: ${text}.`)
  return {
    title: `Tune of ${tune.name}`,
    facts: [`Lapbook tune ${id}`, machine && `on ${machine}`, tune.command],
    conclusion: tune.sentence,
    sections: [
      { heading: 'A step, fix by fix', blocks: [tune.beforeMs !== null && waterfall(stepsOf(tune))] },
      { heading: 'What to change', blocks: edits },
      { heading: 'It still trains', blocks: [...facts, check && lossChart(check), ...tune.remarks] },
      {
        heading: 'Each price beside its measurement',
        blocks: [{ header: ['Fix', 'Result', 'A step then', 'Priced', 'Measured', 'Why'], alignment: 'llrrrl', rows }],
      },
    ],
  }
}
