import { expect, test } from 'vitest'
import { z } from 'zod'
import { NotFoundError } from '@/lib/errors'
import { defineEndpoint, MAX_JSON_BODY_BYTES } from './endpoint'

const input = z.object({
  id: z.string(),
  count: z.int().default(1),
  flag: z.boolean().optional(),
  sizes: z.array(z.number()).optional(),
})

async function call(method, query, body?) {
  const handler = (values) => (values.count === 404 ? Promise.reject(new NotFoundError('Gone.')) : values)
  const { handle } = defineEndpoint({ route: `${method} /api/things/{id}` as never, summary: '', input, handler })
  const response = await handle(new Request(`http://localhost/api/things/7${query}`, { method, body }), {
    params: Promise.resolve({ id: '7' }),
  })
  return [response.status, await response.json()]
}

test('a query is read by the types of the schema', async () => {
  expect(await call('GET', '?count=3&flag=false&sizes=1&sizes=2.5&id=8')).toEqual([
    200,
    { id: '7', count: 3, flag: false, sizes: [1, 2.5] },
  ])
})

test('bad input is refused with its cause', async () => {
  expect(await call('GET', '?count=many')).toEqual([400, { error: expect.stringMatching(/^count: .*"many"/) }])
  expect(await call('POST', '', '{"count":')).toEqual([400, { error: expect.stringContaining('not JSON') }])
  expect(await call('POST', '', '[]')).toEqual([400, { error: expect.stringContaining('expected object') }])
  expect(await call('POST', '', ' '.repeat(MAX_JSON_BODY_BYTES + 1))).toEqual([
    400,
    { error: expect.stringContaining('16.0 MB') },
  ])
  expect(await call('POST', '', '{"count":404}')).toEqual([404, { error: 'Gone.' }])
})
