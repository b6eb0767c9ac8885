'use client'

import { useMutation } from '@tanstack/react-query'
import { Upload } from 'lucide-react'
import { parseAsFloat, parseAsString, useQueryStates } from 'nuqs'
import type { ReactNode } from 'react'
import { callApi } from '@/components/api/client'
import { useApi } from '@/components/api/hooks'
import type { ApiInput } from '@/components/api/types'
import { useFileDrop } from '@/components/ui/file-drop'
import { FileButton, SelectField } from '@/components/ui/form'
import { Conclusion, Page } from '@/components/ui/page'
import { Empty, Failed, Loaded, Notice } from '@/components/ui/states'
import { numberColumn, TablePanel, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { DEFAULT_LIMITS } from '@/lib/bench/design'
import type { UnpairedRow } from '@/lib/bench/unpaired'
import { formatChange, formatEffect, formatInterval } from '@/lib/bench/wording'
import { formatCount, formatSeconds, MISSING } from '@/lib/core/format'
import { BENCHES_LINK } from './benches-link'
import { SidePicker } from './compare-picker'
import { VerdictBadge } from './verdict-badge'

const QUERY = {
  before: parseAsString,
  after: parseAsString,
  beforeName: parseAsString,
  afterName: parseAsString,
  minEffect: parseAsFloat.withDefault(DEFAULT_LIMITS.minEffect),
}
const USUAL_EFFECTS = [0.005, 0.01, 0.02, 0.05, 0.1]

const COLUMNS: Column<UnpairedRow>[] = [
  wideColumn('Benchmark', ({ name }) => <span title={name}>{name}</span>),
  textColumn('Verdict', (row) => <VerdictBadge verdict={row.verdict} />),
  numberColumn('Change', (row) => formatChange(row.ratio)),
  numberColumn('Before', (row) => formatSeconds(row.before.meanS)),
  numberColumn('After', (row) => formatSeconds(row.after.meanS)),
  numberColumn(
    'Samples',
    ({ before, after }) => `${formatCount(before.count)}, ${formatCount(after.count)}`,
    'text-muted',
  ),
  numberColumn('Of the median', (row) => formatChange(row.medianRatio)),
  numberColumn('Confidence interval', ({ interval }) => (interval ? formatInterval(interval) : MISSING), 'text-muted'),
]

function Comparison(input: ApiInput<'GET /api/results/comparison'>): ReactNode {
  const comparison = useApi('GET /api/results/comparison', input)
  return (
    <Loaded query={comparison}>
      {({ sentence, notes, rows }) => (
        <>
          <Conclusion>{sentence}</Conclusion>
          <Notice tone="warn">{notes.join('\n')}</Notice>
          <TablePanel isList label="Benchmarks" rows={rows} columns={COLUMNS} />
        </>
      )}
    </Loaded>
  )
}

async function importResults(files: File[]): Promise<string[]> {
  const ids: string[] = []
  for (const file of files) {
    const { runs } = await callApi('POST /api/imports', { name: file.name }, { file })
    const known = (await callApi('GET /api/results', {})).runs
    const own = runs.filter(({ id }) => known.some((one) => one.id === id))
    if (own.length === 0)
      throw new Error(`${file.name} holds no benchmark results. It is under Runs, where two profiles can be compared.`)
    ids.push(...own.map(({ id }) => id))
  }
  return ids
}

export function CompareResults(): ReactNode {
  const [{ before, after, beforeName, afterName, minEffect }, setQuery] = useQueryStates(QUERY)
  const results = useApi('GET /api/results', {}, { live: 'runs' })
  const upload = useMutation({
    mutationFn: importResults,
    async onSuccess([first, second]) {
      await results.refetch()
      // One file is before, unless that is chosen already.
      const isAfter = !second && before !== null
      await setQuery(
        isAfter
          ? { after: first, afterName: null }
          : { before: first, after: second ?? after, beforeName: null, afterName: null },
      )
    },
  })
  useFileDrop('Drop results to compare', upload.mutate)
  const choose = (
    <FileButton multiple disabled={upload.isPending} onFiles={upload.mutate}>
      <Upload />
      {upload.isPending ? 'Reading…' : 'Add result files'}
    </FileButton>
  )
  const isOneFile = after === null || after === before
  return (
    <Page
      title="Compare imported results"
      parent={BENCHES_LINK}
      about="Drop the JSON results of hyperfine, Google Benchmark, pytest-benchmark or nvbench on this page. Those tools do not run the two sides in turns, so a bench is surer."
      actions={choose}
    >
      <Failed error={upload.error} />
      <Loaded query={results}>
        {({ runs }) =>
          runs.length === 0 ? (
            <Empty title="No results to compare">
              Add one file with several benchmarks, or two: before, then after.
            </Empty>
          ) : (
            <div className="grid max-w-6xl gap-x-4 gap-y-3 md:grid-cols-[1fr_1fr_9rem]">
              <SidePicker
                label="Before"
                files={runs}
                file={before}
                source={before}
                benchmark={beforeName}
                defaults={['Choose a file', isOneFile ? 'Its first' : 'All, matched by name']}
                onChange={(file, name) =>
                  void setQuery({
                    before: file,
                    beforeName: name,
                    ...(!after && file !== before && { afterName: null }),
                  })
                }
              />
              <SidePicker
                label="After"
                files={runs}
                file={after}
                source={after ?? before}
                benchmark={afterName}
                defaults={['The same file', isOneFile ? 'Each of the others' : 'All, matched by name']}
                onChange={(file, name) => void setQuery({ after: file, afterName: name })}
              />
              <SelectField
                label="Smallest effect"
                hint="a smaller change counts as none"
                value={minEffect}
                onValue={(chosen) => void setQuery({ minEffect: Number(chosen) })}
                options={[...new Set([...USUAL_EFFECTS, minEffect])].map((effect) => [
                  effect,
                  `±${formatEffect(effect)}`,
                ])}
              />
            </div>
          )
        }
      </Loaded>
      {!before && Boolean(results.data?.runs.length) && (
        <Empty title="Choose a file">
          Two files are compared benchmark by benchmark. One alone is compared against its first benchmark.
        </Empty>
      )}
      {before && (
        <Comparison
          before={before}
          after={after ?? undefined}
          beforeName={beforeName ?? undefined}
          afterName={afterName ?? undefined}
          minEffect={minEffect}
        />
      )}
    </Page>
  )
}
