'use client'

import { useQueryState } from 'nuqs'
import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { Page } from '@/components/ui/page'
import { Loaded } from '@/components/ui/states'
import type { FileRef } from '@/lib/runner/protocol'
import { type SchemaField, textFromValue } from '@/lib/schema-fields'
import { type FitDraft, FitForm, NEW_DRAFT } from './fit-form'
import { type FieldTexts, SETTING_FIELDS } from './setting-fields'
import { TABLE_FIELDS } from './table-picker'
import { type FitView, useFit } from './use-fit'

function changedTexts(fields: SchemaField[], values: Record<string, unknown>): FieldTexts {
  const changed = fields.filter(({ name, default: usual }) => textFromValue(values[name]) !== textFromValue(usual))
  return Object.fromEntries(changed.map(({ name }) => [name, textFromValue(values[name])]))
}

function draftLike(
  runId: string,
  { data, settings, hasModel }: FitView,
  uploads: { id: string; hash: string }[],
): FitDraft {
  const draft = {
    ...NEW_DRAFT,
    settings: changedTexts(SETTING_FIELDS, settings),
    earlierRun: hasModel ? runId : undefined,
  }
  if (data.type === 'synthetic')
    return { ...draft, data: { ...draft.data, source: 'synthetic', cell: `${data.rows} x ${data.columns}` } }
  const uploadOf = (ref?: FileRef): string | undefined => uploads.find(({ hash }) => ref?.file.endsWith(hash))?.id
  const table = {
    uploadId: uploadOf(data.table),
    labelsUploadId: uploadOf(data.labels),
    texts: changedTexts(TABLE_FIELDS, data),
  }
  return { ...draft, data: { ...draft.data, table } }
}

/** The form, filled in from an earlier run. */
function FitAgain({ runId }: { runId: string }): ReactNode {
  const fit = useFit(runId)
  const uploads = useApi('GET /api/uploads', {}, { live: 'uploads' })
  return (
    <Loaded query={fit}>
      {(earlier) => (
        <Loaded query={uploads}>{(list) => <FitForm initial={draftLike(runId, earlier, list.uploads)} />}</Loaded>
      )}
    </Loaded>
  )
}

export function NewFit(): ReactNode {
  const [like] = useQueryState('like')
  return (
    <Page title="New fit" parent={{ href: '/runs', label: 'Runs' }}>
      {like ? <FitAgain key={like} runId={like} /> : <FitForm initial={NEW_DRAFT} />}
    </Page>
  )
}
