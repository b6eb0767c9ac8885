import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import { useApiMutation } from '@/components/api/hooks'
import { Button, ButtonLink } from '@/components/ui/button'
import { AreaField, SelectField, TextField } from '@/components/ui/form'
import { FormDialog } from '@/components/ui/form-dialog'
import { Failed } from '@/components/ui/states'
import { useFields } from '@/components/ui/use-fields'
import { CRITERION_FORMS, describeCriterion } from '@/lib/decisions/criterion'
import type { Lever } from '@/lib/decisions/lever'
import { OVERRIDE_STATES } from '@/lib/decisions/records'
import { useAuthor } from './author'
import { leverHref } from './marks'
import { SubmitForm } from './submit-form'

interface FormProps {
  lever: Lever
  onDone: () => void
}

const isComplete = ({ pricing, criterion }: Lever): boolean =>
  pricing.price !== null && Object.keys(criterion).length > 0

/** The one step that takes an open lever forward. */
export function LeverStep({ lever, small }: { lever: Lever; small?: boolean }): ReactNode {
  const { id, state } = lever
  const author = useAuthor()
  const register = useApiMutation('POST /api/levers/{id}/register')
  const look = { small, variant: small ? 'plain' : 'primary' } as const
  if (state === 'registered' || state === 'inconclusive' || state === 'invalid') {
    return (
      <ButtonLink {...look} href={`${leverHref(id)}/bench`}>
        Bench it
      </ButtonLink>
    )
  }
  if (state !== 'draft') return null
  if (!isComplete(lever)) {
    return (
      small && (
        <ButtonLink small href={leverHref(id)}>
          Complete it
        </ButtonLink>
      )
    )
  }
  return (
    <>
      <Button
        {...look}
        title="Freezes its price and kill criterion, so that a bench can judge it"
        disabled={register.isPending}
        onClick={() => register.mutate({ id, author })}
      >
        Register
      </Button>
      <Failed error={register.error} />
    </>
  )
}

function ReviseForm({ lever, onDone }: FormProps): ReactNode {
  const { id, title, notes, pricing, criterion } = lever
  const router = useRouter()
  const isTyped = pricing.method === 'typed'
  const { edited, bind, draft } = useFields(`lever/${id}/revision`, {
    title,
    notes,
    kill: Object.keys(criterion).length > 0 ? describeCriterion(criterion, (ms) => `${ms} ms`) : '',
    price: pricing.price && isTyped ? `${pricing.price.lowMs} to ${pricing.price.highMs} ms` : '',
    arithmetic: isTyped ? pricing.arithmetic : '',
    lap: isTyped || pricing.unpriceable ? (pricing.lap ?? '') : '',
  })
  const revise = useApiMutation('POST /api/levers', (revised) => {
    onDone()
    router.replace(leverHref(revised.id))
  })
  return (
    <SubmitForm
      action="Save the draft"
      draft={draft}
      onSubmit={(author) => revise.mutateAsync({ ...edited, replaces: id, author })}
    >
      <TextField label="Title" required {...bind('title')} />
      <div className="grid gap-3 sm:grid-cols-2">
        <TextField
          label="Price"
          hint={isTyped ? 'what it saves, as in 8-12 ms' : 'type one to replace the derived price'}
          {...bind('price')}
        />
        <TextField label="Lap" hint="the lap that it aims at" {...bind('lap')} />
      </div>
      <AreaField label="Arithmetic" hint="how you reached the price" rows={2} {...bind('arithmetic')} />
      <TextField label="Kill criterion" hint={`any of: ${CRITERION_FORMS}`} {...bind('kill')} />
      <AreaField label="Notes" rows={2} placeholder="Markdown" {...bind('notes')} />
    </SubmitForm>
  )
}

function OverrideForm({ lever, onDone }: FormProps): ReactNode {
  const states = OVERRIDE_STATES.filter((state) => state !== lever.state && (lever.registered ?? state === 'withdrawn'))
  const { texts, bind, draft } = useFields(`lever/${lever.id}/override/${lever.state}`, {
    state: states[0],
    reason: '',
  })
  const override = useApiMutation('POST /api/levers/{id}/overrides', onDone)
  return (
    <SubmitForm
      action={lever.registered ? 'Override it' : 'Withdraw it'}
      draft={draft}
      onSubmit={(author) => override.mutateAsync({ ...texts, id: lever.id, author })}
    >
      {lever.registered && (
        <SelectField
          label="State"
          hint="It is marked as an override wherever it shows, and every attempt stays."
          {...bind('state')}
          options={states.map((state) => [state, state === 'registered' ? 'open for another bench' : state])}
        />
      )}
      <AreaField label="Reason" required rows={3} {...bind('reason')} />
    </SubmitForm>
  )
}

export function LeverActions({ lever }: { lever: Lever }): ReactNode {
  const { id, state, registered } = lever
  const lacking = lever.pricing.price ? 'a kill criterion' : 'a price'
  const revise = isComplete(lever) || state !== 'draft' ? 'Revise' : <Button variant="primary">Add {lacking}</Button>
  const hasVerdict = state === 'landed' || state === 'refuted'
  return (
    <>
      {!registered && (
        <FormDialog label={revise} title="Revise the draft">
          {(close) => <ReviseForm lever={lever} onDone={close} />}
        </FormDialog>
      )}
      {(registered ?? state !== 'withdrawn') && (
        <FormDialog
          label={registered ? 'Override' : 'Withdraw'}
          title={registered ? 'Override the verdict' : 'Withdraw the draft'}
        >
          {(close) => <OverrideForm lever={lever} onDone={close} />}
        </FormDialog>
      )}
      {hasVerdict && <ButtonLink href={`${leverHref(id)}/bench`}>Bench it again</ButtonLink>}
      <LeverStep lever={lever} />
    </>
  )
}
