import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { isInputError, messageOf } from '@/lib/errors'
import { InputError } from '@/lib/input-error'
import { adoptCopies } from './copies'
import { fingerprintPod } from './fingerprint'
import type { JobKind } from './job'
import { jobs } from './jobs/index.generated'
import { markInsideJob, withPodLock } from './pod-lock'
import { signalGroup } from './processes'
import type { Ending, EventBody, JobRequest } from './protocol'
import { EVENTS_FD } from './worker-process'

/** With its parent dead nobody would hear of the work, so it and all that it started stop. */
function abandon(): never {
  signalGroup(process.pid, 'SIGKILL')
  process.exit(1)
}

function emit<Event extends EventBody>({ type, ...fields }: Event): void {
  const line = `${JSON.stringify({ type, ...fields })}\n`
  try {
    writeFileSync(EVENTS_FD, line)
  } catch {
    abandon()
  }
}

async function runJob({ kind, spec, copies }: JobRequest): Promise<void> {
  if (copies) adoptCopies(copies)
  const kinds = new Map<string, () => Promise<{ job: JobKind }>>(Object.entries(jobs))
  const load = kinds.get(kind)
  if (!load) throw new InputError(`This runner knows no job of kind "${kind}", only ${[...kinds.keys()].join(', ')}.`)
  const { job } = await load()
  let fits = 0
  await withPodLock(
    async () => {
      markInsideJob()
      const pod = fingerprintPod()
      emit({ type: 'started', pod })
      await job(spec, {
        pod,
        emit,
        progress: (done, total, label) => emit({ type: 'progress', done, total, label }),
        nextFit: () => fits++,
      })
    },
    () => emit({ type: 'progress', label: 'waiting for another job on this pod' }),
  )
}

function failure(error: unknown): Ending {
  const message = messageOf(error)
  const isOutOfMemory = /allocation failed|bad_alloc|out of memory/i.test(message)
  return {
    status: 'failed',
    error: isOutOfMemory ? `The runner ran out of memory: ${message}` : message,
    badInput: isInputError(error),
  }
}

/** The half of the runner that does the work, and may crash. */
export async function work(): Promise<never> {
  const input = createInterface({ input: process.stdin }).on('close', abandon)
  const [request] = (await once(input, 'line')) as [string]
  const ending = await runJob(JSON.parse(request) as JobRequest).then((): Ending => ({ status: 'done' }), failure)
  emit({ type: 'ended', ...ending })
  process.exit(0)
}
