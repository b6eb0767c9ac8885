'use client'

import clsx from 'clsx'
import { ToggleGroup } from 'radix-ui'
import type { ComponentProps, ReactNode } from 'react'
import { buttonClass } from './button'

const CONTROL = 'min-w-0 rounded-md border border-line-strong bg-panel px-2 placeholder:text-muted disabled:opacity-50'

/** A page's column of panels, submitted without leaving the page. */
export function Form({ onSubmit, children }: { onSubmit: () => void; children: ReactNode }): ReactNode {
  return (
    <form
      className="flex max-w-6xl flex-col gap-4"
      onSubmit={(event) => {
        event.preventDefault()
        onSubmit()
      }}
    >
      {children}
    </form>
  )
}

/** A label above one control, and a hint below it. */
export function Field({
  label,
  hint,
  className,
  children,
}: {
  label: string
  hint?: ReactNode
  className?: string
  children: ReactNode
}): ReactNode {
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <label className="flex flex-col gap-1">
        <span className="text-xs font-medium">{label}</span>
        {children}
      </label>
      {hint && <p className="text-xs text-muted">{hint}</p>}
    </div>
  )
}

export function Input({ className, ...props }: ComponentProps<'input'>): ReactNode {
  return <input className={clsx(CONTROL, 'h-7', className)} {...props} />
}

export function TextArea({ className, ...props }: ComponentProps<'textarea'>): ReactNode {
  return <textarea rows={4} className={clsx(CONTROL, 'py-1.5', className)} {...props} />
}

export function Select({ className, ...props }: ComponentProps<'select'>): ReactNode {
  return <select className={clsx(CONTROL, 'h-7 pl-1', className)} {...props} />
}

export function Checkbox({ label, ...props }: { label: ReactNode } & ComponentProps<'input'>): ReactNode {
  return (
    <label className="inline-flex cursor-pointer items-center gap-2 align-middle">
      <input type="checkbox" className="size-3.5" {...props} />
      {label}
    </label>
  )
}

interface SegmentedProps<Value extends string> {
  label: string
  value: Value
  options: readonly (Value | { value: Value; label: ReactNode })[]
  onChange: (value: Value) => void
}

/** One of a few choices, all in view. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={label}
      value={value}
      onValueChange={(chosen) => chosen && onChange(chosen as Value)}
      className="inline-flex h-7 w-fit rounded-md bg-hover p-0.5"
    >
      {options
        .map((option) => (typeof option === 'string' ? { value: option, label: option } : option))
        .map((option) => (
          <ToggleGroup.Item
            key={option.value}
            value={option.value}
            className="cursor-pointer rounded px-2.5 whitespace-nowrap text-muted hover:text-ink data-[state=on]:bg-panel data-[state=on]:text-ink data-[state=on]:shadow-xs"
          >
            {option.label}
          </ToggleGroup.Item>
        ))}
    </ToggleGroup.Root>
  )
}

interface FileButtonProps extends Pick<ComponentProps<'input'>, 'accept' | 'multiple' | 'disabled'> {
  onFiles: (files: File[]) => void
  variant?: 'primary' | 'plain'
  children: ReactNode
}

export function FileButton({ onFiles, variant, children, ...props }: FileButtonProps): ReactNode {
  const className = 'relative outline-accent has-focus-visible:outline-2 has-disabled:opacity-50'
  return (
    <label className={buttonClass({ variant, className })}>
      {children}
      <input
        type="file"
        className="sr-only"
        onChange={({ target }) => {
          if (target.files?.length) onFiles([...target.files])
          // So that choosing the same file again is a change.
          target.value = ''
        }}
        {...props}
      />
    </label>
  )
}
