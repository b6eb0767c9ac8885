// The runner: node runner.mjs [--after N] < job.json > events.ndjson, or --cancel JOB, or --forget JOB.
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { z } from 'zod'
import { isInputError, messageOf } from '@/lib/errors'
import { newId } from '@/lib/ids'
import { InputError } from '@/lib/input-error'
import { parseInput } from '@/lib/schema-fields'
import { Journal } from './journal'
import { jobIdSchema, jobRequestSchema } from './protocol'
import { serveJob } from './serve-job'
import { WORKER_FLAG } from './worker-process'

const flagsSchema = z.object({
  after: z.coerce.number().int().min(0).default(0),
  cancel: jobIdSchema.optional(),
  forget: jobIdSchema.optional(),
})

async function readRequest(): Promise<unknown> {
  try {
    return JSON.parse(await text(process.stdin))
  } catch (error) {
    throw new InputError(`The job on stdin is not JSON: ${messageOf(error)}`)
  }
}

async function main(): Promise<number> {
  if (process.argv[2] === WORKER_FLAG) return (await import('./worker')).work()
  const options = { after: { type: 'string' }, cancel: { type: 'string' }, forget: { type: 'string' } } as const
  const { after, cancel, forget } = parseInput(flagsSchema, parseArgs({ options }).values, (name) => `--${name}`)
  if (cancel) new Journal(cancel).requestCancel()
  if (forget) new Journal(forget).remove()
  if (cancel || forget) return 0
  const { id = newId('j'), kind, spec } = parseInput(jobRequestSchema, await readRequest())
  const { status, badInput, error } = await serveJob({ id, kind, spec }, after)
  if (error) console.error(error)
  return status === 'done' ? 0 : badInput ? 2 : 3
}

process.exitCode = await main().catch((error: unknown) => {
  console.error(`runner: ${messageOf(error)}`)
  return isInputError(error) ? 2 : 3
})
