import { InvalidArgumentError, Option } from 'commander'
import { Exit } from '@/lib/core/exit-codes'
import { printResult } from '@/lib/platform/terminal/output'
import { renderTable } from '@/lib/platform/terminal/table'
import { ARMS } from '../design'
import { benchMarkdown } from '../markdown'
import { VERDICTS, type Bench, type Verdict } from '../report'
import { formatChange, formatMetric, GATE_WORDS, lapCells } from '../wording'

const SHOWN_LAPS = 6

export function failOnOption(): Option {
  return new Option('--fail-on <verdict,...>', 'exit 1 on these verdicts, as on invalid').argParser(
    (text, earlier: Verdict[] = []) =>
      text.split(',').reduce((verdicts, word) => {
        const verdict = VERDICTS.find((known) => known === word.trim().toLowerCase())
        if (!verdict) throw new InvalidArgumentError(`The verdicts are ${VERDICTS.join(', ')}.`)
        return [...verdicts, verdict]
      }, earlier),
  )
}

export function failOn(verdict: Verdict | null, named: readonly Verdict[] = []): void {
  if (verdict === 'invalid' || (verdict !== null && named.includes(verdict))) process.exitCode = Exit.Rejected
}

/** A gate lets nothing through that it has not passed, even if it was only short of time. */
export function failOnBench({ verdict, gates }: Bench, named?: readonly Verdict[]): void {
  failOn(verdict, named)
  if (verdict !== null && gates.some(({ state }) => state !== 'passed')) process.exitCode = Exit.Rejected
}

/** Words in the first `wordColumns`, and figures in the rest. */
export function renderCells(headers: string[], wordColumns: number, rows: string[][]): string {
  const alignOf = (index: number): 'left' | 'right' => (index < wordColumns ? 'left' : 'right')
  return renderTable(
    rows,
    headers.map((header, index) => ({ header, cell: (row) => row[index], align: alignOf(index) })),
  )
}

function describeArms({ arms, design, ratio, medianRatio }: Bench): string {
  const show = (value?: number): string => formatMetric(design.metric, value)
  const rows = ARMS.map((arm) => [arm, arms[arm].label, show(arms[arm].mean), show(arms[arm].median)])
  const change = ['change', '', formatChange(ratio), formatChange(medianRatio)]
  return renderCells(['', 'what ran', 'mean', 'median'], 2, [...rows, change])
}

function describeLaps({ laps }: Bench): string {
  if (!laps) return ''
  const table = renderCells(['lap', 'before', 'after', 'change'], 1, laps.rows.slice(0, SHOWN_LAPS).map(lapCells))
  return [table, laps.story?.sentence].filter(Boolean).join('\n')
}

function describeBench(bench: Bench): string {
  const blocks = [
    [bench.sentence, ...(bench.cause?.split('\n').slice(1) ?? [])].join('\n'),
    bench.pairs > 0 ? describeArms(bench) : '',
    bench.gates
      .map(({ state, title, detail }) => `${GATE_WORDS[state]}: ${title}${state === 'passed' ? ` (${detail})` : ''}`)
      .join('\n'),
    describeLaps(bench),
    bench.notes.join('\n'),
    `For a pull request: lapbook benches ${bench.id} --markdown`,
  ]
  return blocks.filter(Boolean).join('\n\n')
}

export function printBench(bench: Bench, markdown = false): void {
  if (markdown) printResult({ ...bench, markdown: benchMarkdown(bench) }, () => benchMarkdown(bench).trimEnd())
  else printResult(bench, () => describeBench(bench))
}
