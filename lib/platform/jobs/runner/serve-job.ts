import { describeFailure, isDiskFull } from '@/lib/core/errors'
import { isAlive, isHere, pidOf, signalGroup } from '@/lib/core/processes'
import type { Ending, JobRequest } from '../protocol'
import { isLastEvent, Journal, numbered } from './journal'
import { keep } from './keeper'
import { print } from './print'

const failureOf = (error: Error): Ending => ({
  status: 'failed',
  error: isDiskFull(error) ? describeFailure(error) : `The runner failed: ${error.message}`,
})

/** The ending of a job whose keeper died before it could write one. */
function lostEnding(journal: Journal): Ending {
  if (!journal.holder('keeper')) return { status: 'interrupted', error: "The job's journal is gone from the pod." }
  const worker = journal.holder('worker')
  if (worker && isHere(worker) && isAlive(worker)) signalGroup(pidOf(worker), 'SIGKILL')
  return { status: 'failed', error: 'The runner was killed, or its machine restarted, before the job ended.' }
}

/**
 * Prints a job's events after number `after`, until its last. It starts the job unless that was done before, so a
 * supervisor that has lost its connection, or its memory, asks again in just the same way.
 */
export async function serveJob(request: JobRequest, after: number): Promise<Ending> {
  const journal = new Journal(request.id)
  let isWritten = (): boolean => isAlive(journal.holder('keeper'))
  let ending: Ending | undefined
  const isKeeper = after === 0 && journal.claim('keeper', process.pid)
  if (isKeeper) {
    let isKeeping = true
    isWritten = () => isKeeping
    keep(request, journal)
      .catch((error: Error) => (ending = failureOf(error)))
      .finally(() => (isKeeping = false))
  }

  let seq = 0
  let isHeard = true
  const unheard: Ending = { status: 'interrupted', error: `Printing failed; the events are in ${journal.eventsPath}.` }
  for await (const lines of journal.follow(isWritten)) {
    const unseen = lines.slice(Math.max(0, after - seq))
    seq += lines.length
    if (isHeard && unseen.length > 0) isHeard = await print(`${unseen.join('\n')}\n`)
    if (!isHeard && !isKeeper) return unheard
    const last = lines[lines.length - 1]
    if (isLastEvent(last)) return isHeard ? (JSON.parse(last) as Ending) : unheard
  }
  ending ??= lostEnding(journal)
  if (isHeard) await print(numbered(Math.max(seq, after) + 1, { type: 'ended', ...ending }))
  return ending
}
