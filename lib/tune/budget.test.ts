import { expect, test } from 'vitest'
import { Budget } from './budget'

const [compile, graph] = ['torch-compile', 'cuda-graph'].map((id) => ({ id, changesNumerics: false }))

/** How much more is set aside for the last bench of a compiled set, after starts that took so long. */
function setAsideS(...startsS) {
  const budget = Object.assign(new Budget(300), { startS: 10, room: 6 })
  budget.noteStart([graph], 500)
  for (const seconds of startsS) budget.noteStart([graph, compile], seconds)
  return Math.round(budget.spareS([graph]) - budget.spareS([graph, compile]))
}

test('the last start of a compiled program is foreseen from its earlier ones', () => {
  expect([setAsideS(), setAsideS(20)]).toEqual([15, 15])
  expect(setAsideS(130)).toBe(40)
  // A later fix may have had it compiled anew.
  expect(setAsideS(130, 125, 60)).toBe(50)
})
