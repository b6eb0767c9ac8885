import fc from 'fast-check'
import { expect, it } from 'vitest'
import { HealthLog } from '../health'
import { EventListReader } from './event-list'
import { scanValue } from './repair'

const awkwardText = fc.string({
  unit: fc.constantFrom(...'"\\{}[],: \nphé', '"ph":', '},{"name":', '"ts":', '", "pid": '),
})
const value = fc.oneof(
  fc.jsonValue({ maxDepth: 3, stringUnit: 'binary' }),
  awkwardText,
  fc.array(fc.record({ name: awkwardText })),
)
const event = fc.record({ name: awkwardText, ts: fc.nat(), args: fc.dictionary(awkwardText, value, { maxKeys: 3 }) })
const indent = fc.constantFrom(0, 2)

it('gives valid JSON unchanged, however it is cut into pieces', () => {
  const property = fc.property(
    fc.array(event, { maxLength: 60, size: 'max' }),
    indent,
    fc.integer({ min: 1, max: 5000 }),
    (events, spaces, size) => {
      const text = JSON.stringify(events, null, spaces)
      const health = new HealthLog()
      const read = []
      const reader = new EventListReader(health, (each) => read.push(each))
      for (let at = 1; at < text.length; at += size) reader.push(text.slice(at, at + size))
      reader.end()
      expect([read, health.list(), reader.tail]).toEqual([JSON.parse(text), [], ''])
    },
  )
  fc.assert(property, { seed: 1, numRuns: 150 })
})

it('scans valid JSON as JSON.parse does', () => {
  const property = fc.property(event, indent, (each, spaces) => {
    const text = JSON.stringify(each, null, spaces)
    expect(scanValue(text, 0)).toEqual({
      outcome: 'value',
      value: JSON.parse(text),
      end: text.length,
      repairs: new Set(),
    })
  })
  fc.assert(property, { seed: 2, numRuns: 1000 })
})

it('mends a few bad events among many, across pieces', () => {
  const names = Array.from({ length: 30_000 }, (_, index) =>
    index % 7001 === 0 ? `C:\\dir "${index}"` : `op ${index}`,
  )
  const read = []
  const reader = new EventListReader(new HealthLog(), ({ name }) => read.push(name))
  reader.push(`${names.map((name) => `{"ph": "X", "name": "${name}", "pid": 1}`).join(',\n')}]`)
  reader.end()
  expect(read).toEqual(names)
})
