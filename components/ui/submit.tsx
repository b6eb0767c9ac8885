import {
  createContext,
  use,
  useCallback,
  useEffect,
  useRef,
  useState,
  type ComponentProps,
  type ReactNode,
} from 'react'
import { Button } from './button'
import { placeFaults, type Labels, type PlacedFaults } from './form-faults'
import { Notice } from './states'
import type { Draft } from './use-draft'
import { WithCode } from './with-code'

interface FormState {
  isSending: boolean
  faults?: PlacedFaults
  /** Another object for each refusal. */
  refusal?: object
  /** Makes a field known, until the result is called. */
  register?: (names: string[], label: string) => () => void
}

export const FormContext = createContext<FormState>({ isSending: false })

export interface FormProps extends Omit<ComponentProps<'form'>, 'onSubmit'> {
  /** Success leads to another page, and the form stays shut until that shows. */
  leaves?: boolean
  /** It is offered for discarding when it comes back, and forgotten once it is sent. */
  draft?: Draft
  /** What these same values were refused for after they were sent, as by a job that failed. */
  refusedFor?: Error
  /** Sends it. What this throws is shown beside its field, or by `FormError`. `choice` is the pressed button's value. */
  onSubmit: (choice: string) => Promise<unknown>
}

function focusFirstFault(form: HTMLFormElement | null): void {
  const control = form?.querySelector<HTMLElement>('[aria-invalid=true]')
  control?.closest('details')?.setAttribute('open', '')
  control?.focus()
}

function RestoredNote({ discard }: Draft): ReactNode {
  return (
    <p className="text-xs text-muted">
      What you typed here earlier was kept.{' '}
      <button type="button" className="link" onClick={discard}>
        Discard the draft
      </button>
    </p>
  )
}

/** A form that is sent without leaving the page, and once. */
export function Form({ leaves = false, draft, refusedFor, onSubmit, children, ...props }: FormProps): ReactNode {
  const formRef = useRef<HTMLFormElement>(null)
  // State alone would let a second click in before the next render.
  const isShutRef = useRef(false)
  const [isSending, setSending] = useState(false)
  const [refusal, setRefusal] = useState<{ error: unknown } | undefined>(refusedFor && { error: refusedFor })
  const [fields, setFields] = useState<{ names: string[]; label: string }[]>([])
  const register = useCallback((names: string[], label: string) => {
    const field = { names, label }
    setFields((all) => [...all, field])
    return () => setFields((all) => all.filter((other) => other !== field))
  }, [])

  async function send(choice: string): Promise<void> {
    isShutRef.current = true
    setSending(true)
    setRefusal(undefined)
    try {
      await onSubmit(choice)
      draft?.forget()
      if (leaves) return
    } catch (error) {
      setRefusal({ error })
    }
    isShutRef.current = false
    setSending(false)
  }

  const labels: Labels = Object.fromEntries(fields.flatMap(({ names, label }) => names.map((name) => [name, label])))
  const faults = placeFaults(refusal?.error, labels)
  // A field may come after the refusal, once what it shows has loaded.
  const isPlaced = faults.beside.size > 0
  useEffect(() => (isPlaced ? focusFirstFault(formRef.current) : undefined), [refusal, isPlaced])
  return (
    <FormContext value={{ isSending, faults, refusal, register }}>
      <form
        ref={formRef}
        autoComplete="off"
        className="flex max-w-6xl flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault()
          if (!isShutRef.current) void send(event.nativeEvent.submitter?.getAttribute('value') ?? '')
        }}
        {...props}
      >
        {draft?.isRestored && <RestoredNote {...draft} />}
        {children}
      </form>
    </FormContext>
  )
}

/** What the form around it was refused for, but for what shows beside a field. */
export function FormError(): ReactNode {
  const text = use(FormContext).faults?.rest.join('\n')
  return (
    text && (
      <Notice tone="bad">
        <WithCode text={text} />
      </Notice>
    )
  )
}

/** The main button of the form around it. */
export function Submit({ disabled, ...props }: ComponentProps<typeof Button>): ReactNode {
  return <Button type="submit" variant="primary" disabled={use(FormContext).isSending || disabled} {...props} />
}
