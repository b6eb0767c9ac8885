import type { ComponentProps, ReactNode } from 'react'
import { Field, Input } from '@/components/ui/form'

interface TextFieldProps extends Pick<ComponentProps<'input'>, 'placeholder' | 'disabled'> {
  label: string
  hint?: string
  value: string
  onChange: (value: string) => void
}

export function TextField({ label, hint, onChange, ...input }: TextFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <Input spellCheck={false} autoCapitalize="off" onChange={({ target }) => onChange(target.value)} {...input} />
    </Field>
  )
}

export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className="grid gap-x-4 gap-y-3 sm:grid-cols-2 lg:grid-cols-4">{children}</div>
}
