// The runner: node runner.mjs [--after N] < job.json > events.ndjson, or --rehearse < job.json, or
// --cancel JOB, or --forget JOB.
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { z } from 'zod'
import { loadAddon } from '@/lib/engine/addon'
import { isInputError, messageOf } from '@/lib/errors'
import { Exit } from '@/lib/exit-codes'
import { newId } from '@/lib/ids'
import { InputError } from '@/lib/input-error'
import { parseInput } from '@/lib/schema-fields'
import { Journal } from './journal'
import { jobIdSchema, jobRequestSchema } from './protocol'
import { serveJob } from './serve-job'
import { wasSubmitted } from './slurm/batch-job'
import { cancelBatch, checkSettings } from './slurm/commands'
import { serveBatchJob } from './slurm/serve-batch'
import { WORKER_FLAG } from './worker-process'

const flagsSchema = z.object({
  after: z.coerce.number().int().min(0).default(0),
  cancel: jobIdSchema.optional(),
  forget: jobIdSchema.optional(),
  rehearse: z.boolean().optional(),
})

const FLAGS = {
  after: { type: 'string' },
  cancel: { type: 'string' },
  forget: { type: 'string' },
  rehearse: { type: 'boolean' },
} as const

async function cancelJob(id: string): Promise<void> {
  const journal = new Journal(id)
  journal.requestCancel()
  if (wasSubmitted(journal)) await cancelBatch(id)
}

async function readRequest(): Promise<unknown> {
  try {
    return JSON.parse(await text(process.stdin))
  } catch (error) {
    throw new InputError(`The job on stdin is not JSON: ${messageOf(error)}`)
  }
}

async function main(): Promise<number> {
  if (process.argv[2] === WORKER_FLAG) return (await import('./worker')).work()
  const { after, cancel, forget, rehearse } = parseInput(
    flagsSchema,
    parseArgs({ options: FLAGS }).values,
    (name) => `--${name}`,
  )
  if (cancel) await cancelJob(cancel)
  if (forget) new Journal(forget).remove()
  if (cancel || forget) return 0
  const { id = newId('j'), slurm, ...fields } = parseInput(jobRequestSchema, await readRequest())
  if (rehearse) {
    if (slurm) await checkSettings(slurm.settings)
    else loadAddon()
    return 0
  }
  const request = { id, ...fields }
  const { status, badInput, error } = await (slurm ? serveBatchJob(request, slurm, after) : serveJob(request, after))
  if (error) console.error(error)
  return status === 'done' ? 0 : badInput ? Exit.BadInput : Exit.Failure
}

process.exitCode = await main().catch((error: unknown) => {
  console.error(`runner: ${messageOf(error)}`)
  return isInputError(error) ? Exit.BadInput : Exit.Failure
})
