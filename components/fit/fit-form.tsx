'use client'

import { useMutation } from '@tanstack/react-query'
import { Play } from 'lucide-react'
import { useRouter } from 'next/navigation'
import { type ReactNode, useState } from 'react'
import { callApi } from '@/components/api/client'
import { Button } from '@/components/ui/button'
import { Checkbox, Field, Input, Segmented } from '@/components/ui/form'
import { Panel } from '@/components/ui/page'
import { Failed } from '@/components/ui/states'
import { parseCell } from '@/lib/runner/fit-spec'
import type { RequestedData } from '@/lib/server/fit-request'
import { type FieldTexts, MoreFields, SchemaFields, SETTING_FIELDS, valuesOf } from './setting-fields'
import { TABLE_FIELDS, type TableChoice, TablePicker } from './table-picker'

export interface FitDraft {
  source: 'table' | 'synthetic'
  cell: string
  table: TableChoice
  settings: FieldTexts
  /** A run whose model may be trained further. */
  earlierRun?: string
}

export const NEW_DRAFT: FitDraft = { source: 'table', cell: '1M x 100', table: { texts: {} }, settings: {} }

const COMMON = ['objective', 'grower', 'rounds', 'depth', 'learningRate', 'holdout', 'place']
const COMMON_FIELDS = SETTING_FIELDS.filter(({ name }) => COMMON.includes(name))
const OTHER_FIELDS = SETTING_FIELDS.filter(({ name }) => !COMMON.includes(name))
const USUAL_CELLS = ['100k x 20', '1M x 100', '4M x 100', '16M x 100']
const SOURCES = [
  { value: 'table', label: 'Table' },
  { value: 'synthetic', label: 'Synthetic' },
] as const

function requestedData({ source, cell, table }: FitDraft): RequestedData {
  if (source === 'synthetic') return { type: 'synthetic', ...parseCell(cell) }
  const { uploadId, labelsUploadId, texts } = table
  if (!uploadId) throw new Error('Upload a table first, or choose a synthetic cell.')
  return { type: 'upload', uploadId, labelsUploadId, ...valuesOf(TABLE_FIELDS, texts) }
}

export function FitForm({ initial }: { initial: FitDraft }): ReactNode {
  const router = useRouter()
  const [draft, setDraft] = useState(initial)
  const [name, setName] = useState('')
  const [continues, setContinues] = useState(false)
  const change = (fields: Partial<FitDraft>): void => setDraft((current) => ({ ...current, ...fields }))
  const launch = useMutation({
    mutationFn: () =>
      callApi('POST /api/fits', {
        name: name.trim() || undefined,
        data: requestedData(draft),
        settings: valuesOf(SETTING_FIELDS, draft.settings),
        startFromRun: continues ? draft.earlierRun : undefined,
      }),
    onSuccess: ({ runId }) => router.push(`/runs/${runId}`),
  })
  const settings = { texts: draft.settings, onChange: (texts: FieldTexts) => change({ settings: texts }) }

  return (
    <form
      className="flex max-w-6xl flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault()
        launch.mutate()
      }}
    >
      <Panel title="Data">
        <div className="flex flex-col gap-3.5">
          <Segmented label="Source" value={draft.source} options={SOURCES} onChange={(source) => change({ source })} />
          {draft.source === 'table' ? (
            <TablePicker choice={draft.table} onChange={(table) => change({ table })} />
          ) : (
            <div className="flex flex-wrap items-start gap-2">
              <Field label="Cell" hint="rows by columns, generated on the pod" className="mr-2 w-64">
                <Input required value={draft.cell} onChange={({ target }) => change({ cell: target.value })} />
              </Field>
              {USUAL_CELLS.map((cell) => (
                <Button key={cell} variant="quiet" className="mt-5" onClick={() => change({ cell })}>
                  {cell}
                </Button>
              ))}
            </div>
          )}
        </div>
      </Panel>
      <Panel title="Training">
        <div className="flex flex-col gap-3.5">
          <SchemaFields fields={COMMON_FIELDS} {...settings} />
          <MoreFields
            summary="Sampling, early stopping, instruments and engine switches"
            open={OTHER_FIELDS.some((field) => initial.settings[field.name])}
          >
            <SchemaFields fields={OTHER_FIELDS} {...settings} />
          </MoreFields>
          {draft.earlierRun && (
            <Checkbox
              label={`Go on from the model of run ${draft.earlierRun}`}
              checked={continues}
              onChange={({ target }) => setContinues(target.checked)}
            />
          )}
        </div>
      </Panel>
      <Failed error={launch.error} />
      <div className="flex items-center gap-2">
        <Button type="submit" variant="primary" disabled={launch.isPending || launch.isSuccess}>
          <Play />
          Launch
        </Button>
        <Input
          aria-label="Name of the run"
          placeholder="Name (optional)"
          className="w-64"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </div>
    </form>
  )
}
