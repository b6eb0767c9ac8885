import { expect, test } from 'vitest'
import { formatBytes, formatMs, formatNs, formatNumber, formatPercent, formatSeconds, signed } from './format'

test.each([
  [formatNs(12), '12 ns'],
  [formatNs(3.55e-9), '0 ms'],
  [formatNs(999_600), '1.00 ms'],
  [formatMs(13.04), '13.0 ms'],
  [formatMs(-0.012), '-12.0 µs'],
  [formatSeconds(125), '125 s'],
  [formatSeconds(900), '15.0 min'],
  [formatBytes(1), '1 B'],
  [formatBytes(6.4e9), '6.40 GB'],
  [formatNumber(999.7), '1,000'],
  [formatNumber(-1234567.8), '-1,234,568'],
  [formatPercent(-0.00001), '0.0%'],
  [signed(-3, formatMs), '−3.00 ms'],
  [formatMs(NaN), '–'],
  [formatMs(null), '–'],
])('%s', (actual, expected) => expect(actual).toBe(expected))
