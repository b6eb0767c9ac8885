import { useRouter } from 'next/navigation'
import { useState, type ReactNode } from 'react'
import { callApi } from '@/components/api/client'
import { LaunchForm } from '@/components/jobs/launch-form'
import type { PodChoice } from '@/components/jobs/pod-picker'
import { SelectField } from '@/components/ui/form'
import { Panel } from '@/components/ui/page'
import { filled, useFields, type FieldTexts } from '@/components/ui/use-fields'
import { DataPicker, requestedData } from './data-picker'
import { asRefusal } from './form-words'
import { MoreFields, SchemaFields, SETTING_FIELDS, valuesOf } from './setting-fields'

const COMMON = ['objective', 'grower', 'rounds', 'depth', 'learningRate', 'holdout', 'shuffle', 'place']
const COMMON_FIELDS = SETTING_FIELDS.filter(({ name }) => COMMON.includes(name))
const OTHER_FIELDS = SETTING_FIELDS.filter(({ name }) => !COMMON.includes(name))
/** So that a form that is left alone gives metrics on rows that the model never saw, even if the table is sorted. */
const HELD_OUT = { holdout: '20%', shuffle: 'true' }

/** The fit that the form repeats. */
export interface EarlierFit {
  runId: string
  texts: FieldTexts
  /** Why it failed, if it did. */
  error?: string
  /** The models that the new fit may go on from: `same` as the earlier one did, or that one's `own`. */
  starts: [start: 'same' | 'own', label: string][]
}

export function FitForm({ earlier }: { earlier?: EarlierFit }): ReactNode {
  const router = useRouter()
  const fields = useFields<FieldTexts>(`fit/${earlier?.runId ?? 'new'}`, {
    cell: '1M x 100',
    ...(earlier?.texts ?? HELD_OUT),
  })
  const { texts, bind } = fields
  const [hasOthers, setHasOthers] = useState(false)
  if (!hasOthers && OTHER_FIELDS.some(({ name }) => texts[name])) setHasOthers(true)
  const launch = ({ pod }: PodChoice): Promise<void> =>
    callApi('POST /api/fits', {
      name: filled(texts.name),
      pod,
      data: requestedData(texts),
      settings: valuesOf(SETTING_FIELDS, texts),
      startFromRun: texts.start === 'own' ? earlier?.runId : undefined,
      startLikeRun: texts.start === 'same' ? earlier?.runId : undefined,
    }).then(({ runId }) => router.push(`/runs/${runId}`))

  return (
    <LaunchForm
      action="Launch"
      fields={fields}
      launch={launch}
      refusedFor={earlier?.error ? asRefusal(earlier.error) : undefined}
      nameLabel="Name of the run"
    >
      <Panel title="Data">
        <DataPicker fields={fields} takesAnyDrop />
      </Panel>
      <Panel title="Training">
        <div className="flex flex-col gap-3.5">
          <SchemaFields schema={COMMON_FIELDS} fields={fields} />
          <MoreFields summary="Sampling, early stopping, profiling and engine switches" open={hasOthers}>
            <SchemaFields schema={OTHER_FIELDS} fields={fields} />
          </MoreFields>
          {earlier && earlier.starts.length > 0 && (
            <SelectField
              label="Start from"
              className="max-w-md"
              fills={['startFromRun', 'startLikeRun']}
              options={[['', 'no trees'], ...earlier.starts]}
              {...bind('start')}
            />
          )}
        </div>
      </Panel>
    </LaunchForm>
  )
}
