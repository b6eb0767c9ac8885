import { expect, test } from 'vitest'
import { cutsAndBins } from './testing/parity'
import { awkwardTable, tableOf } from './testing/tables'

function binsOfColumn(values, bins = 255) {
  const table = tableOf(
    values.map((value) => [value]),
    values.map(() => 0),
  )
  return [...cutsAndBins(table, { bins }, 'host')[1].subarray(0, values.length)]
}

test.each([2, 255, 256, 1000])('a bin is one more than the cuts at or below the value, with %d bins', (bins) => {
  const table = awkwardTable({ rows: 3001, columns: 19 })
  const [cuts, binned] = cutsAndBins(table, { bins }, 'host')
  const width = cuts.length / table.columns
  const expected = [...table.features].map((value, cell) => {
    const own = cuts.subarray((cell % table.columns) * width).subarray(0, width)
    return Number.isNaN(value) ? 0 : own.reduce((bin, cut) => bin + Number(cut <= value), 1)
  })
  expect([...binned].join()).toBe([...expected, ...expected].join())
  expect(Math.max(...expected)).toBe(bins)
})

test('each of a few values has a bin of its own, however rare or close', () => {
  const values = [NaN, -0, 0, 1, 1 + 2 ** -23, 3e38, ...Array(5000).fill(2)]
  expect(binsOfColumn(values).slice(0, 7)).toEqual([0, 1, 1, 2, 3, 5, 4])
})

test('many values fill the bins evenly', () => {
  const counts = Array(101).fill(0)
  for (const bin of binsOfColumn(
    Array.from({ length: 10_000 }, (_, row) => Math.exp(row / 500)),
    100,
  ))
    counts[bin]++
  expect(new Set(counts.slice(1))).toEqual(new Set([100]))
})

test('a dominant value takes one bin and leaves the others to the rest', () => {
  const values = [...Array(50_000).fill(0), ...Array.from({ length: 2000 }, (_, row) => row - 1499.5)]
  const bins = binsOfColumn(values, 100)
  expect(bins.filter((bin) => bin === bins[0])).toHaveLength(50_000)
  expect(new Set(bins).size).toBeGreaterThanOrEqual(99)
})
