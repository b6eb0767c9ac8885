import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { TextField } from '@/components/ui/form'
import { Form, FormError, Submit, type FormProps } from '@/components/ui/submit'
import { bindTo, type FormFields } from '@/components/ui/use-fields'
import { PodPicker, type PodChoice } from './pod-picker'

interface LaunchFormProps {
  /** The words on the main button. */
  action: string
  /** From `useFields`. The pod is kept among them, as `pod` and `fanOut`. */
  fields: FormFields
  /** Starts the job and leaves the page. What it throws is shown. */
  launch: (where: PodChoice) => Promise<unknown>
  /** The label of an optional field `name`, for a job that takes one. */
  nameLabel?: string
  canFanOut?: boolean
  disabled?: boolean
  /** The page follows the job itself. */
  stays?: boolean
  refusedFor?: FormProps['refusedFor']
  children: ReactNode
}

/** A form that starts a job on a pod of the user's choice. */
export function LaunchForm(props: LaunchFormProps): ReactNode {
  const { action, fields, launch, nameLabel, canFanOut, disabled, stays, refusedFor, children } = props
  const { texts, change, draft } = fields
  const pods = useApi('GET /api/pods', {}, { live: 'pods' }).data?.pods
  // A draft may outlive its pod.
  const pod = pods?.every(({ name }) => name !== texts.pod) ? undefined : texts.pod || undefined
  const where = { pod, fanOut: (pod && canFanOut && Number(texts.fanOut)) || undefined }
  return (
    <Form leaves={!stays} draft={draft} refusedFor={refusedFor} onSubmit={() => launch(where)}>
      {children}
      {nameLabel && (
        <TextField label={nameLabel} placeholder="optional" className="max-w-80" {...bindTo(fields, 'name')} />
      )}
      <FormError />
      <div className="flex flex-wrap items-center gap-2">
        <Submit icon={Play} disabled={disabled}>
          {action}
        </Submit>
        <PodPicker
          choice={where}
          onChange={(chosen) => change({ pod: chosen.pod ?? '', fanOut: String(chosen.fanOut ?? '') })}
          canFanOut={canFanOut}
        />
      </div>
    </Form>
  )
}
