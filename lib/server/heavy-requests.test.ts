import { expect, test } from 'vitest'
import { announce } from '@/lib/ledger/changes'
import { SHAPES } from '@/lib/sync/shapes'
import { reportOf } from '@/lib/sync/testing'
import { scratchHome } from '@/lib/testing/scratch-home'
import { defineEndpoint, idInput } from './endpoint'
import { reportStoredPlan, uploadPlan } from './endpoints/plans'

scratchHome()

async function call({ handle }, { id = undefined, query = '', body = undefined }) {
  const request = new Request(`http://localhost/api${query}`, { method: body ? 'POST' : 'GET', body })
  const response = await handle(request, { params: Promise.resolve(id ? { id } : {}) })
  return [response.status, await response.json()]
}

test('another process stores and plans a large graph, with the same answers and refusals', async () => {
  const graph = SHAPES.pipeline(25_000)
  const [, { id }] = await call(uploadPlan, { query: '?name=large', body: JSON.stringify(graph) })
  expect(await reportStoredPlan.isHeavy({ id, strategy: 'grouped' }, undefined)).toBe(true)

  const expected = JSON.parse(JSON.stringify(reportOf(graph, 'grouped')))
  expect(await call(reportStoredPlan, { id, body: '{"strategy":"grouped"}' })).toEqual([200, expected])
  expect(await call(reportStoredPlan, { id, body: '{"moves":[{"task":"none"}]}' })).toEqual([
    400,
    { error: 'A move names the unknown task "none".' },
  ])
  expect((await call(reportStoredPlan, { id: 'g0', body: '{}' }))[0]).toBe(404)
}, 120_000)

test('viewers share an answer until the ledger changes, and never that of another input', async () => {
  let answers = 0
  const handler = ({ id }) => ({ id, answer: ++answers })
  const endpoint = defineEndpoint({ route: 'GET /api/x/{id}', summary: '', input: idInput, isShared: true, handler })
  const view = async (id) => (await call(endpoint, { id }))[1]

  expect(await Promise.all(['a', 'a', 'a'].map(view))).toEqual(Array(3).fill({ id: 'a', answer: 1 }))
  expect(await view('b')).toEqual({ id: 'b', answer: 2 })
  await announce('run:a')
  expect(await view('a')).toEqual({ id: 'a', answer: 3 })
})
