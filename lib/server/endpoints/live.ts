import { changeStream } from '../change-feed'
import { defineEndpoint, noInput } from '../endpoint'

export const followChanges = defineEndpoint({
  route: 'GET /api/live',
  summary: 'Server-Sent Events: each `change` lists the topics that changed, such as `runs` or `run:ID`',
  input: noInput,
  handler: async () =>
    new Response(await changeStream(), {
      headers: { 'content-type': 'text/event-stream', 'cache-control': 'no-store, no-transform' },
    }),
})
