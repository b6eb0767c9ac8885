import { range } from 'd3'
import { median } from 'simple-statistics'
import { expect, test } from 'vitest'
import { takeInRounds } from './rounds'

const ANCHORS = ['host', 'device']

test.each([0, 1, 16, 17, 64])('each of %i trials runs once a round, and every round has the anchors', (count) => {
  const turns = takeInRounds(ANCHORS, range(count), 3)
  const length = turns.length / 3
  for (const start of [0, length, 2 * length]) {
    const round = turns.slice(start, start + length)
    const itemsOf = (isAnchor) => round.filter((turn) => turn.isAnchor === isAnchor).map(({ item }) => item)
    expect(itemsOf(false).sort((a, b) => a - b)).toEqual(range(count))
    expect(new Set(itemsOf(true))).toEqual(new Set(ANCHORS))
  }
})

test('on a machine that slows by a third over a sweep, the anchors meet what the trials meet', () => {
  const turns = takeInRounds(ANCHORS, range(64), 3)
  const typicalOf = (wanted) =>
    median(turns.flatMap(({ item }, at) => (item === wanted ? [1 + at / turns.length / 3] : [])))
  expect(median(range(64).map((trial) => Math.abs(typicalOf('host') / typicalOf(trial) - 1)))).toBeLessThan(0.03)
})
