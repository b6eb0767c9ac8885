import { z } from 'zod'
import * as examples from '@/lib/ledger/examples'
import { removeExamples as removeFromLedger } from '@/lib/ledger/remove-examples'
import { defineEndpoint, noInput } from '../endpoint'
import { runCommand } from '../run-command'

export const listExamples = defineEndpoint({
  route: 'GET /api/examples',
  summary: 'The examples that ship: `{ examples, anyOpen }`',
  input: noInput,
  handler: () => examples.listExamples(),
})

export const openExample = defineEndpoint({
  route: 'POST /api/examples/{id}',
  summary: 'Put an example in the ledger, and give the page to start from: `{ href }`',
  input: z.object({ id: z.string().regex(/^\w[\w-]*$/, "expected an example's name") }),
  handler: ({ id }) => runCommand<{ href: string }>(['examples', 'open', id]),
})

export const removeExamples = defineEndpoint({
  route: 'DELETE /api/examples',
  summary: "Remove the examples, but for what the user's records cite: `{ kept }`",
  input: noInput,
  handler: () => removeFromLedger(),
})
