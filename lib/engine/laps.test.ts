import { expect, test } from 'vitest'
import { SpanKind } from '@/lib/profile/span-table'
import { SpanTableBuilder } from '@/lib/profile/span-table-builder'
import { fit } from './fit'
import { fitSettingsSchema } from './settings'
import { synthesize } from './synthetic'

async function profiledFit(settings) {
  const chunks = []
  const { report } = await fit({
    load: () => synthesize({ rows: 10_000, columns: 20 }),
    settings: fitSettingsSchema.parse({ rounds: 5, depth: 4, place: { all: 'host' }, ...settings }),
    onSpans: (chunk) => chunks.push(chunk),
  })
  return { report, chunks }
}

test('each node has a lap, nested by fit, round and level', async () => {
  const builder = new SpanTableBuilder()
  for (const chunk of (await profiledFit({})).chunks) builder.append(chunk)
  const table = builder.seal()
  const pathOf = (row) => (row < 0 ? '' : `${pathOf(table.parent[row])}/${table.names[table.name[row]]}`)
  const counts = {}
  table.kind.forEach((kind, row) => kind === SpanKind.Lap && (counts[pathOf(row)] = (counts[pathOf(row)] ?? 0) + 1))
  expect(counts).toMatchObject({
    '/read': 1,
    '/fit/bin': 1,
    '/fit/round/gradients': 5,
    '/fit/round/level/build': 20,
    '/fit/round/level/find': 20,
    '/fit/round/level/partition': 20,
    '/fit/round/score': 5,
    '/evaluate': 1,
  })
})

test('switched off, nothing is recorded', async () => {
  expect((await profiledFit({ profile: 'off' })).chunks).toEqual([])
})

test('an all-host fit measures what each edge would carry', async () => {
  const { edges } = (await profiledFit({})).report
  const edge = (from, to, buffer) =>
    edges.find((each) => each.from === from && each.to === to && each.buffer === buffer)
  expect(edge('raw', 'bin', 'matrix')).toMatchObject({ bytes: 800_000 })
  expect(edge('bin', 'build', 'row bins')).toMatchObject({ bytes: 320_000, count: 1 })
  expect(edge('gradients', 'build', 'gradients')).toMatchObject({ count: 5 })
  expect(edge('build', 'find', 'histograms')).toMatchObject({ count: 20 })
  expect(edges.filter(({ crossedBytes }) => crossedBytes > 0)).toEqual([])
})
