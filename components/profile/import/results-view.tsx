import { greatest, least, max } from 'd3'
import type { ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/button'
import { Conclusion } from '@/components/ui/page'
import { numberColumn, TablePanel, textColumn, wideColumn } from '@/components/ui/table'
import { formatCount, formatPercent, formatRatio, formatSeconds, plural } from '@/lib/core/format'
import type { BenchResult } from '@/lib/profile/profile'
import { usePaged } from './use-paged'

function conclude(results: BenchResult[]): string {
  const fastest = least(results, ({ meanS }) => meanS) ?? results[0]
  const slowest = greatest(results, ({ meanS }) => meanS) ?? results[0]
  const lead = `\`${fastest.name}\` takes ${formatSeconds(fastest.meanS)}`
  if (fastest === slowest) return `${lead}, the mean of ${plural(fastest.count, 'measurement')}.`
  return `${lead}, the least of ${formatCount(results.length)}; \`${slowest.name}\` takes ${formatRatio(slowest.meanS / fastest.meanS)} as long.`
}

/** A bar to the mean, and a tick at each sample. */
function Spread({ result: { meanS, samplesS }, longestS }: { result: BenchResult; longestS: number }): ReactNode {
  const at = (seconds: number): string => `${(99 * seconds) / longestS}%`
  return (
    <svg className="h-4 w-64" aria-hidden>
      <rect y={4} height={8} rx={1} width={at(meanS)} className="fill-work/45" />
      {samplesS.map((sample, index) => (
        <rect key={index} x={at(sample)} y={1} height={14} width={1} className="fill-ink/45" />
      ))}
    </svg>
  )
}

export function ResultsView({ runId, results }: { runId: string; results: BenchResult[] }): ReactNode {
  const { rows, controls } = usePaged(results, ({ name }) => name)
  const longestS = max(rows, ({ meanS, samplesS }) => max(samplesS) ?? meanS) || 1
  const hasSamples = results.some(({ samplesS }) => samplesS.length > 1)
  const actions = (
    <>
      {controls}
      {hasSamples && <ButtonLink href={`/benches/compare?before=${runId}`}>Compare</ButtonLink>}
    </>
  )
  return (
    <>
      <Conclusion>{conclude(results)}</Conclusion>
      <TablePanel<BenchResult>
        isList
        title="Results"
        hint="Time an iteration"
        actions={actions}
        rows={rows}
        rowKey={({ name }) => name}
        columns={[
          wideColumn('Benchmark', ({ name }) => <code title={name}>{name}</code>),
          textColumn('Mean and samples', (result) => <Spread result={result} longestS={longestS} />),
          numberColumn('Mean', ({ meanS }) => formatSeconds(meanS)),
          numberColumn('Deviation', ({ meanS, stddevS = NaN }) => formatPercent(stddevS / meanS)),
          numberColumn('Median', ({ medianS }) => formatSeconds(medianS)),
          numberColumn('Least', ({ minS }) => formatSeconds(minS)),
          numberColumn('CPU', ({ cpuMeanS }) => formatSeconds(cpuMeanS)),
          numberColumn('Runs', ({ count }) => formatCount(count)),
        ]}
      />
    </>
  )
}
