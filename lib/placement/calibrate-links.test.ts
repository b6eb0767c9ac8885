import { expect, test } from 'vitest'
import { totalSeconds } from './cost'
import { buildDag } from './dag'
import { modelFromFits } from './from-fits'

const SECONDS = { host: 0.1, device: 0.01 }
const link = { pageableGbPerS: [10], pinnedGbPerS: [40], latencyS: [1e-5] }
const probe = { readings: { h2d: link, d2h: link } }

/** A machine whose 100 copies run at 5 GB/s inside a fit, and each stall it for 50 µs more. */
function fitOn(build, find) {
  const crosses = Number(build !== find)
  const crossedS = crosses * (0.2 + 100 * 1e-5)
  const edge = { from: 'build', to: 'find', buffer: 'histograms', bytes: 1e9, count: 100, pinned: false }
  const timing = {
    placement: { build, find },
    nodeSeconds: { build: SECONDS[build], find: SECONDS[find] },
    edges: [{ ...edge, crossedBytes: crosses * 1e9, crossedS }],
    fitS: SECONDS[build] + SECONDS[find] + crossedS + crosses * 100 * 5e-5,
    modelHash: '',
  }
  return { timing }
}

test('fits on both sides correct what the probe says of the link', () => {
  const pure = [fitOn('host', 'host'), fitOn('device', 'device')]
  const mixed = [fitOn('host', 'device'), fitOn('device', 'host')]
  const errorOf = (fits) =>
    totalSeconds(buildDag(modelFromFits('', fits, { probe })), ['host', 'device']) / mixed[0].timing.fitS - 1
  expect(errorOf(pure)).toBeLessThan(-0.3)
  expect(Math.abs(errorOf([...pure, ...mixed]))).toBeLessThan(0.01)
  const { d2h } = modelFromFits('', [...pure, ...mixed], { probe }).links
  expect(d2h).toMatchObject({ gbPerS: expect.closeTo(5, 1), latencyS: 6e-5, sources: { gbPerS: { basis: 'derived' } } })
})
