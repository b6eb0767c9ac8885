import { afterEach, expect, test, vi } from 'vitest'
import { progressBar } from './progress'

afterEach(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
})

test('a log gets few lines, and the step that lasts is among them', () => {
  vi.useFakeTimers()
  const write = vi.spyOn(process.stderr, 'write').mockReturnValue(true)
  const bar = progressBar()
  for (const [done, label] of ['recording', 'timing', 'compiling'].entries()) bar.update(done, 9, label)
  vi.advanceTimersByTime(60_000)
  bar.update(3, 9, 'timing')
  bar.update(4, 9, 'ending')
  bar.stop()
  vi.advanceTimersByTime(60_000)
  expect(write.mock.calls.flat()).toEqual(['0/9 recording\n', '2/9 compiling\n', '3/9 timing\n'])
})
