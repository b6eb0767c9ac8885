import { expect, test } from 'vitest'
import { readPrintedNumber } from './printed-numbers'

test.each([
  ['fit=1.5', 1.5, false],
  ['{"fit": 1.5e-3, "x": 2}', 0.0015, false],
  ["{'fit': '2'}", 2, false],
  ['Fit: 15 ms\r\n', 0.015, true],
  ['fit=2.32s other=1s', 2.32, true],
  ['fit = 7 steps', 7, false],
  ['fit=9\nfit=3', 3, false],
  ['refit=9 fit=4 pre-fit=8 fit_s=1', 4, false],
  ['\u001b[1mfit:\u001b[0m 5', 5, false],
  ['It ended with fit: 1.25.', 1.25, false],
  ['fit: 1,234.5', 1234.5, false],
  ['fit=3, loss=4', 3, false],
])('reads %j', (output, value, seconds) => {
  expect(readPrintedNumber(output, 'fit')).toEqual({ value, seconds })
})

test.each([
  ['loss=1', 'printed no fit=NUMBER'],
  ['fit=1 fit=nan', 'not a number'],
  ['fit: 1,234', 'a comma may group digits or start decimals'],
  ['fit: 00:01:30', 'not a number'],
  ['fit: 1m30s', 'not a number'],
])('refuses %j', (output, cause) => {
  expect(readPrintedNumber(output, 'fit')).toContain(cause)
})

test('takes the first group of a pattern', () => {
  expect(readPrintedNumber('done at 812 tokens/s', 'speed', String.raw`(\S+) tokens/s`)).toMatchObject({ value: 812 })
  expect(readPrintedNumber('done', 'speed', 'at (.*)')).toContain('nothing that matches')
})
