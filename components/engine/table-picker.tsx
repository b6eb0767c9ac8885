import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { SelectField, TextField } from '@/components/ui/form'
import { Failed, Loading } from '@/components/ui/states'
import { bindTo, type FieldTexts, type FormFields } from '@/components/ui/use-fields'
import { fieldsOf } from '@/lib/core/schema-fields'
import { tableOptionsSchema } from '@/lib/engine/data/options'
import { inFormWords } from './form-words'
import { MoreFields, SchemaFields, valuesOf } from './setting-fields'
import { PreviewTable } from './table-preview'
import { UploadPicker, useUpload, type Uploader } from './upload-picker'

export const TABLE_FIELDS = fieldsOf(tableOptionsSchema)
const READING_FIELDS = TABLE_FIELDS.filter(({ name }) => name !== 'target')
export const LAYOUT_FIELDS = READING_FIELDS.filter(({ choices }) => choices)

/** Another table, with nothing left of what was said of the last. */
export const withTable = (uploadId: string): FieldTexts => ({
  ...Object.fromEntries(TABLE_FIELDS.map(({ name }) => [name, ''])),
  uploadId,
  labelsUploadId: '',
  tableOfRun: '',
})

function UploadedTable({ fields }: { fields: FormFields }): ReactNode {
  const { texts, change } = fields
  const { uploadId = '', labelsUploadId = '' } = texts
  const preview = useApi('GET /api/uploads/{id}/preview', { id: uploadId, ...valuesOf(LAYOUT_FIELDS, texts) })
  const setLabels = (id: string): void => change({ labelsUploadId: id, target: '' })
  const labels = useUpload(setLabels)
  return (
    <>
      {preview.isPending && <Loading />}
      <Failed error={preview.error && inFormWords(preview.error.message)} />
      {preview.data && (
        <>
          <PreviewTable preview={preview.data} fields={fields} />
          <div className="flex flex-wrap gap-4">
            <SelectField
              label="Target"
              hint="the column to predict"
              className="w-64"
              required={!labelsUploadId}
              {...bindTo(fields, 'target')}
              onValue={(target) => change({ target, labelsUploadId: '' })}
              options={preview.data.columns.map(({ name }) => name)}
            >
              <option value="">{labelsUploadId ? 'the labels file' : 'Choose a column'}</option>
            </SelectField>
            <SelectField
              label="Weight"
              hint="how much each row counts"
              className="w-64"
              {...bindTo(fields, 'weight')}
              options={preview.data.columns.map(({ name }) => name)}
            >
              <option value="">the same for every row</option>
            </SelectField>
          </div>
        </>
      )}
      <MoreFields
        summary="How to read it, and labels from a second file"
        open={preview.isError || preview.data?.format === 'npy' || undefined}
      >
        <div className="flex flex-col gap-3.5">
          <SchemaFields schema={READING_FIELDS.filter(({ name }) => name !== 'weight')} fields={fields} />
          <UploadPicker what="labels" upload={labels} value={labelsUploadId} onValue={setLabels} />
        </div>
      </MoreFields>
    </>
  )
}

export function TablePicker({ fields, upload }: { fields: FormFields; upload: Uploader }): ReactNode {
  const { uploadId = '', tableOfRun, tableName } = fields.texts
  return (
    <>
      <UploadPicker what="a table" upload={upload} value={uploadId} onValue={(id) => fields.change(withTable(id))} />
      {uploadId ? (
        <UploadedTable fields={fields} />
      ) : tableOfRun ? (
        <>
          <p>
            <code>{tableName}</code> is read again from where the earlier fit found it.
          </p>
          <TextField label="Target" hint="the column to predict" className="w-64" {...bindTo(fields, 'target')} />
          <MoreFields summary="How to read it">
            <SchemaFields schema={READING_FIELDS} fields={fields} />
          </MoreFields>
        </>
      ) : (
        <p className="text-muted">
          Or drop one on this page: CSV or TSV (gzipped too), Parquet or .npy. Text columns are read as categories.
        </p>
      )}
    </>
  )
}
