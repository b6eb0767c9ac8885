import { createWriteStream } from 'node:fs'
import { isLastEvent, Journal, numbered } from './journal'
import { keep } from './keeper'
import { isAlive, pidOf, signalGroup } from './processes'
import type { Ending, JobRequest } from './protocol'

/** Writes to stdout off the main thread, so that a slow or vanished reader never holds up the work. */
function createPrinter(): (text: string) => Promise<void> {
  const stdout = createWriteStream('', { fd: 1, autoClose: false }).on('error', () => undefined)
  return (text) => new Promise((resolve) => (stdout.errored ? resolve() : stdout.write(text, () => resolve())))
}

/** The ending of a job whose keeper died before it could write one. */
function lostEnding(journal: Journal): Ending {
  if (!journal.holder('keeper')) return { status: 'interrupted', error: "The job's journal is gone from the pod." }
  const worker = journal.holder('worker')
  if (worker && isAlive(worker)) signalGroup(pidOf(worker), 'SIGKILL')
  return { status: 'failed', error: 'The runner was killed, or its machine restarted, before the job ended.' }
}

/**
 * Prints a job's events after number `after`, until its last. It starts the job unless that was done before, so a
 * supervisor that has lost its connection, or its memory, asks again in just the same way.
 */
export async function serveJob(request: JobRequest, after: number): Promise<Ending> {
  const journal = new Journal(request.id)
  const print = createPrinter()
  let isWritten = (): boolean => isAlive(journal.holder('keeper'))
  let ending: Ending | undefined
  if (after === 0 && journal.claim('keeper', process.pid)) {
    let isKeeping = true
    isWritten = () => isKeeping
    keep(request, journal)
      .catch((error: Error) => (ending = { status: 'failed', error: `The runner failed: ${error.message}` }))
      .finally(() => (isKeeping = false))
  }

  let seq = 0
  for await (const lines of journal.follow(isWritten)) {
    const unseen = lines.slice(Math.max(0, after - seq))
    seq += lines.length
    if (unseen.length > 0) await print(`${unseen.join('\n')}\n`)
    const last = lines[lines.length - 1]
    if (isLastEvent(last)) return JSON.parse(last) as Ending
  }
  ending ??= lostEnding(journal)
  await print(numbered(Math.max(seq, after) + 1, { type: 'ended', ...ending }))
  return ending
}
