'use client'

import clsx from 'clsx'
import type { ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { Failed } from '@/components/ui/states'
import { AuthorInput } from './author'

interface SubmitFormProps {
  /** The words on the main button. */
  action: string
  mutation: { error: unknown; isPending: boolean }
  /** `choice` is the value of the button that was pressed. */
  onSubmit: (choice: string) => void
  /** More buttons, after the main one. */
  others?: ReactNode
  className?: string
  children: ReactNode
}

/** A form that writes a signed record. */
export function SubmitForm({ action, mutation, onSubmit, others, className, children }: SubmitFormProps): ReactNode {
  return (
    <form
      className={clsx('flex min-w-0 flex-col gap-3', className)}
      onSubmit={(event) => {
        event.preventDefault()
        if (!mutation.isPending) onSubmit(event.nativeEvent.submitter?.getAttribute('value') ?? '')
      }}
    >
      {children}
      <Failed error={mutation.error} />
      <div className="flex flex-wrap items-center gap-2">
        <Button type="submit" variant="primary" disabled={mutation.isPending}>
          {action}
        </Button>
        {others}
        <div className="ml-auto">
          <AuthorInput />
        </div>
      </div>
    </form>
  )
}
