import * as z from 'zod'
import { InputError } from '@/lib/core/errors'
import { parseInput } from '@/lib/core/schema-fields'
import { submitJob } from '@/lib/platform/jobs/queue'
import { defineOperation, idInput } from '@/lib/platform/operations/operation'
import { podChoiceSchema } from '@/lib/platform/pods/config'
import { hooksFolder, programOfWorkload, type RequestedProgram } from '@/lib/record/operations/recordings'
import { FIXES_FILE, fixesFile } from '../fixes-file'
import { tuneSchema } from '../report'
import { APPLIED_IDS, tuneSpecSchema } from '../spec'
import * as tunes from '../store/tunes'

type TuneRequest = Omit<z.input<typeof tuneSpecSchema>, 'program'> & { program: RequestedProgram }

/** Queues a tune, and returns at once. Its id is its job's. */
export async function launchTune({ program, ...rest }: TuneRequest, target?: string): Promise<{ id: string }> {
  const spec = parseInput(tuneSpecSchema, { ...rest, program: { ...program, hooks: hooksFolder() } })
  const ids = [...APPLIED_IDS, ...spec.own.map(({ id }) => id)]
  const twice = ids.find((id, index) => ids.indexOf(id) < index)
  if (twice) throw new InputError(`Two fixes are called ${twice}. Rename a file.`)
  const unknown = spec.only?.find((id) => !ids.includes(id))
  if (unknown) throw new InputError(`No fix that can be applied is called ${unknown}. There are: ${ids.join(', ')}.`)
  return { id: (await submitJob({ kind: 'tune', spec, target })).id }
}

const { name, exact, budgetS, loop } = tuneSpecSchema.shape

export const queueTune = defineOperation({
  route: 'POST /api/tunes',
  summary: "Queue a tune of a named workload. Its id is also its job's",
  input: z.strictObject({
    workload: z.string().describe('its name in the project file'),
    name: name.optional(),
    exact,
    budgetS,
    loop,
    pod: podChoiceSchema,
  }),
  output: idInput,
  handler: async ({ workload, pod, ...asked }) =>
    launchTune({ ...asked, name: asked.name ?? workload, program: await programOfWorkload(workload) }, pod),
})

export const listTunes = defineOperation({
  route: 'GET /api/tunes',
  summary: 'List tunes, newest first',
  input: tunes.tuneQuerySchema,
  output: tunes.tunePageSchema,
  handler: tunes.listTunes,
})

export const getTune = defineOperation({
  route: 'GET /api/tunes/{id}',
  summary: 'A tune, running or ended: its speed-up, and each fix with its price and its result',
  input: idInput,
  output: tuneSchema,
  handler: ({ id }) => tunes.getTune(id),
})

export const getFixesFile = defineOperation({
  route: 'GET /api/tunes/{id}/file',
  summary: 'The Python file that applies what a tune kept',
  input: idInput,
  output: { contentType: 'text/x-python; charset=utf-8' },
  handler: async ({ id }) => ({ name: FIXES_FILE, body: fixesFile(await tunes.getTune(id), hooksFolder()) }),
})
