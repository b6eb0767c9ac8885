import { useQuery } from '@tanstack/react-query'
import { Download, Table2 } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { fetchApi } from '@/components/api/client'
import { Button, ButtonLink } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { useFileDrop } from '@/components/ui/file-drop'
import { CodeField, FileButton } from '@/components/ui/form'
import { Failed, Notice } from '@/components/ui/states'
import { useFields } from '@/components/ui/use-fields'
import { fileNameOf } from '@/lib/core/file-name'
import { inFormWords } from './form-words'
import { MoreFields, SchemaFields, valuesOf } from './setting-fields'
import { LAYOUT_FIELDS } from './table-picker'
import { useUpload } from './upload-picker'

function Prediction({ runId }: { runId: string }): ReactNode {
  const [uploadId, setUploadId] = useState('')
  const fields = useFields(`predict/${runId}`, { ignore: '' })
  const [ignore, setIgnore] = useState<string>()
  const upload = useUpload((id) => {
    setUploadId(id)
    setIgnore(fields.texts.ignore)
  })
  useFileDrop('Drop a table to predict', ([file]) => upload.mutate(file))
  const request = { id: runId, uploadId, ignore, ...valuesOf(LAYOUT_FIELDS, fields.texts) }
  const { data, error, isFetching } = useQuery({
    queryKey: ['predictions', request],
    enabled: uploadId !== '',
    staleTime: 'static',
    async queryFn({ signal }) {
      const response = await fetchApi('GET /api/runs/{id}/predictions', request, { signal })
      const notes = decodeURIComponent(response.headers.get('lapbook-notes') ?? '')
      return { url: URL.createObjectURL(await response.blob()), notes }
    },
  })
  const isBusy = upload.isPending || isFetching
  const name = fileNameOf(upload.variables?.name ?? '', '-predictions.csv')
  return (
    <>
      <p className="text-muted">
        It needs the columns that this model learnt from. The answer has one line for each row.
      </p>
      <Failed error={upload.error ?? (error && inFormWords(error.message))} />
      {data?.notes && <Notice>{inFormWords(data.notes)}</Notice>}
      <div className="flex flex-wrap gap-2">
        <FileButton disabled={isBusy} onFiles={([file]) => upload.mutate(file)}>
          {isBusy ? 'Predicting…' : 'Choose a table'}
        </FileButton>
        {data && !isBusy && (
          <ButtonLink icon={Download} variant="primary" href={data.url} download={name}>
            Download predictions
          </ButtonLink>
        )}
      </div>
      <MoreFields summary="How to read it" open={error !== null || undefined}>
        <div className="flex flex-col gap-3.5">
          <SchemaFields schema={LAYOUT_FIELDS} fields={fields} />
          <CodeField
            label="Ignore"
            hint="columns that are no features, such as the target, with commas between"
            {...fields.bind('ignore')}
            onBlur={() => setIgnore(fields.texts.ignore)}
            onKeyDown={({ key }) => key === 'Enter' && setIgnore(fields.texts.ignore)}
          />
        </div>
      </MoreFields>
    </>
  )
}

export function PredictDialog({ runId }: { runId: string }): ReactNode {
  return (
    <Dialog title="Predict a table" trigger={<Button icon={Table2}>Predict</Button>}>
      <Prediction runId={runId} />
    </Dialog>
  )
}
