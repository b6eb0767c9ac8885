import { formatPercent } from '@/lib/core/format'
import { withoutControls } from '@/lib/core/plain-text'
import { ARMS } from './design'
import type { Bench } from './report'
import {
  formatChange,
  formatConfidence,
  formatEffect,
  formatInterval,
  formatMetric,
  GATE_WORDS,
  lapCells,
  metricName,
} from './wording'

/** Commands, lap names and programs' messages stay text: no markup, link or mention comes through. */
export function escaped(text: string): string {
  return withoutControls(text)
    .replace(/\s+/g, ' ')
    .replace(/[\\`*_[\]<>|~&$#]/g, '\\$&')
    .replace(/@|:(?=\/\/)|www(?=\.)/gi, '$&&#8203;')
}

export function table(header: string[], alignment: string, rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`
  const rule = [...alignment].map((side) => (side === 'r' ? '--:' : '---'))
  return [header, rule, ...rows].map(line).join('\n')
}

const folded = (summary: string, body: string): string =>
  `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`

function lapSection({ laps }: Bench): string[] {
  if (!laps) return []
  const rows = laps.rows.map((row) => lapCells(row).map(escaped))
  const body = table(['Lap', 'Before', 'After', 'Change'], 'lrrr', rows)
  return [laps.story?.sentence ?? '', folded('Laps, from one profiled run of each side', body)]
}

/** A comment for a pull request, in GitHub's Markdown. */
export function benchMarkdown(bench: Bench): string {
  const { design, arms, gates, series, alpha } = bench
  const show = (value: number | undefined): string => escaped(formatMetric(design.metric, value))
  const armRows = ARMS.map((arm) => [
    `${arm}: ${escaped(arms[arm].label)}`,
    show(arms[arm].mean),
    show(arms[arm].median),
  ])
  const changeRow = ['change', `**${formatChange(bench.ratio)}**`, formatChange(bench.medianRatio)]
  const gateRows = gates.map(({ title, state, detail }) => [escaped(title), GATE_WORDS[state], escaped(detail)])
  const pairRows = series.map((pair, index) => [
    `${index + 1}`,
    pair.first,
    show(pair.before),
    show(pair.after),
    formatChange(pair.ratio) + (pair.outlier ? ' (outlier)' : ''),
  ])
  const method = [
    alpha === null ? '' : `${formatConfidence(alpha)} interval ${formatInterval(bench)}.`,
    `Smallest effect that matters: ±${formatEffect(design.minEffect)}.`,
    bench.detectableEffect === undefined ? '' : `Detectable here: ${formatPercent(bench.detectableEffect)}.`,
    bench.pod ? `Interleaved on one pod: ${escaped(bench.pod.name)}.` : '',
    `Lapbook bench ${bench.id}.`,
  ]
  const blocks = [
    `### ${escaped(bench.name)}: ${bench.verdict ?? bench.status}`,
    escaped(bench.sentence),
    table([escaped(metricName(design.metric)), 'Mean', 'Median'], 'lrr', [...armRows, changeRow]),
    gates.length > 0 ? table(['Gate', 'State', 'Evidence'], 'lll', gateRows) : '',
    ...bench.notes.map(escaped),
    ...lapSection(bench),
    series.length > 0
      ? folded('Every pair, in run order', table(['Pair', 'First', 'Before', 'After', 'Change'], 'rlrrr', pairRows))
      : '',
    method.filter(Boolean).join(' '),
  ]
  return `${blocks.filter(Boolean).join('\n\n')}\n`
}
