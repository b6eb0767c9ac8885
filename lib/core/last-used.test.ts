import { afterEach, expect, test, vi } from 'vitest'
import { LastUsed } from './last-used'

afterEach(() => vi.useRealTimers())

test('only the last value is held, until it has gone unused for a minute', () => {
  vi.useFakeTimers()
  const last = new LastUsed()
  last.set('a', 1)
  last.set('b', 2)
  expect(last.get('a')).toBeUndefined()
  for (let use = 0; use < 3; use++) {
    vi.advanceTimersByTime(50_000)
    expect(last.get('b')).toBe(2)
  }
  vi.advanceTimersByTime(60_000)
  expect(last.get('b')).toBeUndefined()
})
