import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { totalSeconds } from './cost'
import { buildDag } from './dag'
import { modelSchema } from './model'
import { savingOf, termsOf } from './move'
import { reportPlacements } from './report'
import { rankByCuts, rankByEnumeration } from './search'
import { swaysOf } from './sensitivity'

const mid = (value) => (Array.isArray(value) ? (value[0] + value[1]) / 2 : value)

/** The definition, written out with none of the code under test. */
function bruteTotal(model, sides, read = mid) {
  const sideOf = (id) => sides[model.nodes.findIndex((node) => node.id === id)]
  const crossed = new Map()
  model.edges.forEach((edge, index) => {
    if (sideOf(edge.from) === sideOf(edge.to)) return
    const direction = sideOf(edge.from) === 'host' ? 'h2d' : 'd2h'
    const link = model.links[direction]
    const rate = read((edge.pinned && link.pinnedGbPerS) || link.gbPerS) * 1e9
    const seconds =
      (read(edge.bytes) / rate) * (1 - read(edge.overlap ?? 0)) + read(edge.count ?? 1) * read(link.latencyS ?? 0)
    const key = `${edge.buffer ?? index} ${direction}`
    crossed.set(key, Math.max(crossed.get(key) ?? 0, seconds))
  })
  const nodes = model.nodes.map((node, index) => read(node[`${sides[index]}S`]))
  return [...nodes, ...crossed.values()].reduce((sum, seconds) => sum + seconds)
}

function everyPlacement({ nodes }) {
  const choices = nodes.map((node) => ['host', 'device'].filter((side) => node[`${side}S`] !== undefined))
  return choices.reduce((starts, sides) => starts.flatMap((start) => sides.map((side) => [...start, side])), [[]])
}

function models({ nodes, edges, rangeWeight }) {
  const constant = (least, most, unit) => {
    const number = fc.integer({ min: least, max: most }).map((count) => count * unit)
    const range = fc.tuple(number, number).map((ends) => ends.sort((a, b) => a - b))
    return fc.oneof({ arbitrary: number, weight: 10 }, { arbitrary: range, weight: rangeWeight })
  }
  const link = fc.record(
    { gbPerS: constant(1, 20, 1), pinnedGbPerS: constant(10, 50, 1), latencyS: constant(0, 9, 1e-3) },
    { requiredKeys: ['gbPerS'] },
  )
  const cost = constant(0, 30, 0.1)
  const both = fc.record({ hostS: cost, deviceS: cost })
  const node = fc.oneof(both, both, both, fc.record({ hostS: cost }), fc.record({ deviceS: cost }))
  const edge = fc.record(
    {
      from: fc.nat(),
      to: fc.nat(),
      bytes: constant(0, 20, 1e9),
      count: constant(0, 50, 1),
      pinned: fc.boolean(),
      overlap: constant(0, 4, 0.25),
      // Some buffers have one writer, and one may have several.
      buffer: fc.constantFrom('own', 'own', 'joint'),
    },
    { requiredKeys: ['from', 'to', 'bytes'] },
  )
  const list = (item, minLength, maxLength) => fc.array(item, { minLength, maxLength, size: 'max' })
  return fc.tuple(link, link, list(node, 1, nodes), list(edge, 0, edges)).map(([h2d, d2h, costs, reads]) =>
    modelSchema.parse({
      links: { h2d, d2h },
      nodes: costs.map((each, index) => ({ id: `n${index}`, ...each })),
      edges: reads.map((read) => {
        const [from, to] = [`n${read.from % costs.length}`, `n${read.to % costs.length}`]
        return { ...read, from, to, buffer: read.buffer === 'own' ? `of ${from}` : read.buffer }
      }),
    }),
  )
}

const closeTo = (values) => values.map((value) => expect.closeTo(value, 9))

describe('against brute force', () => {
  const larger = models({ nodes: 8, edges: 22, rangeWeight: 3 })
  const bruteRanking = (model) =>
    everyPlacement(model)
      .map((sides) => bruteTotal(model, sides))
      .sort((a, b) => a - b)

  test.each([
    ['enumeration', rankByEnumeration],
    ['minimum cuts', rankByCuts],
  ])('ranking by %s', (_, rank) => {
    const agrees = fc.property(larger, (model) => {
      const ranked = rank(buildDag(model), 12)
      expect(ranked.map((sides) => bruteTotal(model, sides))).toEqual(closeTo(bruteRanking(model).slice(0, 12)))
      expect(new Set(ranked.map(String)).size).toBe(ranked.length)
    })
    fc.assert(agrees, { seed: 1, numRuns: 300 })
  })

  test('the report, its ranges and its floor', () => {
    const agrees = fc.property(larger, (model) => {
      const { feasible, placements, best, allDeviceS, floor } = reportPlacements(model)
      expect(placements.map(({ totalS }) => totalS)).toEqual(closeTo(bruteRanking(model)))
      expect(feasible).toBe(placements.length)
      expect(best.totalS).toBeLessThanOrEqual(allDeviceS)
      expect(placements.every(({ lowS, totalS, highS }) => lowS <= totalS && totalS <= highS)).toBe(true)
      expect(floor.computeS + floor.forcedS + floor.compromiseS).toBeCloseTo(best.totalS, 9)
    })
    fc.assert(agrees, { seed: 2, numRuns: 150 })
  })

  const moves = fc
    .tuple(models({ nodes: 4, edges: 5, rangeWeight: 3 }), fc.nat(), fc.nat())
    .map(([model, ...picks]) => {
      const placements = everyPlacement(model)
      const [from, to] = picks.map((pick) => placements[pick % placements.length])
      return { model, from, to, dag: buildDag(model) }
    })

  test("a move's range is that of its constants' corners", () => {
    const agrees = fc.property(moves, ({ model, from, to, dag }) => {
      const holders = [...model.nodes, ...model.edges, ...Object.values(model.links)]
      const ranges = holders.flatMap((holder) => Object.values(holder).filter(Array.isArray))
      fc.pre(ranges.length <= 9)
      const savings = Array.from({ length: 2 ** ranges.length }, (_, corner) => {
        const read = (value) => (Array.isArray(value) ? value[(corner >> ranges.indexOf(value)) & 1] : value)
        return bruteTotal(model, from, read) - bruteTotal(model, to, read)
      })
      const { savedS, lowS, highS } = savingOf(dag, termsOf(dag, from, to))
      expect(savedS).toBeCloseTo(bruteTotal(model, from) - bruteTotal(model, to), 9)
      expect(lowS).toBeLessThanOrEqual(Math.min(...savings) + 1e-9)
      expect(highS).toBeGreaterThanOrEqual(Math.max(...savings) - 1e-9)
      // Only an edge that turns round is bounded loosely.
      const turns = dag.edges.some(
        (edge) =>
          from[edge.from] !== to[edge.from] && from[edge.to] !== to[edge.to] && from[edge.from] !== from[edge.to],
      )
      if (!turns) expect([lowS, highS]).toEqual(closeTo([Math.min(...savings), Math.max(...savings)]))
    })
    fc.assert(agrees, { seed: 3, numRuns: 500 })
  })

  test('at the value that flips it, a move breaks even', () => {
    const agrees = fc.property(moves, ({ from, to, dag }) => {
      for (const { quantity, flipsAt } of swaysOf(dag, termsOf(dag, from, to), 20)) {
        if (flipsAt === undefined) continue
        const read = (each) => (each === quantity ? flipsAt : each.mid)
        expect(totalSeconds(dag, from, read)).toBeCloseTo(totalSeconds(dag, to, read), 6)
      }
    })
    fc.assert(agrees, { seed: 4, numRuns: 300 })
  })
})

test('a chain of 5,000 free nodes has the optimum of dynamic programming', () => {
  const costs = fc.sample(fc.tuple(fc.nat(99), fc.nat(99), fc.nat(80)), { seed: 5, numRuns: 5000, unbiased: true })
  const model = modelSchema.parse({
    links: { h2d: { gbPerS: 1 }, d2h: { gbPerS: 2 } },
    nodes: costs.map(([hostS, deviceS], node) => ({ id: `n${node}`, hostS, deviceS })),
    edges: costs.slice(1).map(([, , gb], node) => ({ from: `n${node}`, to: `n${node + 1}`, bytes: gb * 1e9 })),
  })
  const ends = costs
    .slice(1)
    .reduce(
      ([host, device], [hostS, deviceS, gb]) => [
        hostS + Math.min(host, device + gb / 2),
        deviceS + Math.min(device, host + gb),
      ],
      costs[0].slice(0, 2),
    )
  expect(reportPlacements(model)).toMatchObject({ method: 'minimum-cut', best: { totalS: Math.min(...ends) } })
})
