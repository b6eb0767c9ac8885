import { unlessNotFound } from '@/lib/core/errors'
import { formatPercent } from '@/lib/core/format'
import { changeBar, lengthBar, type Block, type Report, type ReportSubject, type Table } from '@/lib/platform/report'
import { ARMS } from '../design'
import type { Bench, BenchLaps } from '../report'
import { getBench } from '../store/benches'
import {
  formatChange,
  formatConfidence,
  formatEffect,
  formatInterval,
  formatMetric,
  GATE_WORDS,
  lapCells,
  metricName,
} from '../wording'

export const lapTable = (noun: string, laps: BenchLaps['rows']): Table => ({
  header: [noun, 'Before', 'After', 'Change'],
  alignment: 'lrrr',
  rows: laps.map((lap) => ({ cells: lapCells(lap), bar: changeBar(lap.deltaMs) })),
})

function resultBlocks(bench: Bench): Block[] {
  const { arms, design, alpha, detectableEffect } = bench
  const rows = ARMS.map((arm) => ({
    cells: [
      `${arm}: ${arms[arm].label}`,
      formatMetric(design.metric, arms[arm].mean),
      formatMetric(design.metric, arms[arm].median),
    ],
    bar: lengthBar(arms[arm].mean ?? 0),
  }))
  const change = { cells: ['change', formatChange(bench.ratio), formatChange(bench.medianRatio)] }
  const method = [
    alpha !== null && `${formatConfidence(alpha)} interval ${formatInterval(bench)}.`,
    `Smallest effect that matters: ±${formatEffect(design.minEffect)}.`,
    detectableEffect !== undefined && `Detectable here: ${formatPercent(detectableEffect)}.`,
  ]
  return [
    { header: [metricName(design.metric), 'Mean', 'Median'], alignment: 'lrr', rows: [...rows, change] },
    method.filter(Boolean).join(' '),
    ...bench.notes,
  ]
}

function pairBlocks({ series, design: { metric } }: Bench): Block[] {
  const formatY = (value: number): string => formatMetric(metric, value)
  const lines = ARMS.map((arm) => ({
    name: arm,
    tone: arm === 'before' ? ('gap' as const) : ('work' as const),
    points: series.map((pair, at) => ({ x: at + 1, y: pair[arm] })),
  }))
  const rows = series.map(({ first, before, after, ratio, outlier }, at) => ({
    cells: [`${at + 1}`, first, formatY(before), formatY(after), formatChange(ratio) + (outlier ? ' (outlier)' : '')],
  }))
  return [
    { title: `Each pair's ${metricName(metric)}`, xLabel: 'pair', formatY, series: lines },
    { header: ['Pair', 'First', 'Before', 'After', 'Change'], alignment: 'llrrr', rows },
  ]
}

export async function report({ id }: ReportSubject): Promise<Report | undefined> {
  const bench = await getBench(id).catch(unlessNotFound)
  if (!bench) return undefined
  const { laps } = bench
  const gates = bench.gates.map(({ title, state, detail }) => ({ cells: [title, GATE_WORDS[state], detail] }))
  return {
    title: `${bench.name}: ${bench.verdict ?? bench.status}`,
    facts: [`Lapbook bench ${id}`, bench.pod && `interleaved on ${bench.pod.name}`],
    conclusion: bench.sentence,
    sections: [
      { heading: 'Result', blocks: resultBlocks(bench) },
      { heading: 'Gates', blocks: [{ header: ['Gate', 'State', 'Evidence'], alignment: 'lll', rows: gates }] },
      {
        heading: 'Laps, from one profiled run of each side',
        blocks: [laps?.story?.sentence, laps && lapTable('Lap', laps.rows)],
      },
      { heading: 'Every pair, in run order', blocks: pairBlocks(bench) },
    ],
  }
}
