import { useState, type ReactNode } from 'react'
import { useApiMutation } from '@/components/api/hooks'
import { Button } from '@/components/ui/button'
import { Input } from '@/components/ui/form'
import { Failed } from '@/components/ui/states'
import { Form, FormError } from '@/components/ui/submit'
import { Term } from '@/components/ui/term'
import { InputError } from '@/lib/core/errors'
import { formatMs } from '@/lib/core/format'
import { parseQuantity } from '@/lib/core/quantities/typed'
import { TIME } from '@/lib/core/quantities/units'
import type { Excerpt } from '@/lib/explain/explanation'

const BASES = { estimated: 'estimated', told: 'as you set it', recorded: 'measured' }

/** Both lengths of a profiled run, and the field that says how long a round really is. */
export function RealRound({ runId, explanation }: { runId: string; explanation: Excerpt }): ReactNode {
  const { unprofiled, wallMs } = explanation
  const [text, setText] = useState('')
  const save = useApiMutation('POST /api/runs/{id}/round', () => setText(''))
  const clear = useApiMutation('POST /api/runs/{id}/round')
  if (!unprofiled) return null
  const { roundMs, profiledRoundMs, basis } = unprofiled
  async function send(): Promise<void> {
    const [low, high] = parseQuantity(text, { dimension: TIME, unit: 'ms' })
    if (low !== high || low <= 0) throw new InputError('A round takes one time above zero, such as 42 ms.')
    await save.mutateAsync({ id: runId, roundMs: low })
  }
  return (
    <Form onSubmit={send} className="flex flex-wrap items-center gap-x-3 gap-y-1.5 text-muted">
      <p>
        {roundMs === null ? (
          'The run'
        ) : (
          <>
            A <Term of="round" />
          </>
        )}{' '}
        takes <strong className="font-medium text-ink">{formatMs(roundMs ?? unprofiled.wallMs)}</strong> without the
        profiler ({BASES[basis]}), and {formatMs(profiledRoundMs ?? wallMs)} with it. Findings and savings use the
        first; charts and the timeline show the second.
      </p>
      {roundMs !== null && basis !== 'recorded' && (
        <span className="flex items-center gap-1.5">
          If you have timed it:
          <span className="grid w-32">
            <Input
              aria-label="Real round, in milliseconds"
              placeholder="Real round, ms"
              required
              value={text}
              onValue={setText}
            />
          </span>
          <Button type="submit" disabled={save.isPending}>
            Set
          </Button>
          {basis === 'told' && <Button onClick={() => clear.mutate({ id: runId })}>Clear</Button>}
        </span>
      )}
      <FormError />
      <Failed error={clear.error} />
    </Form>
  )
}
