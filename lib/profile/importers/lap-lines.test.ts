import { describe, expect, it } from 'vitest'
import { anomalyCounts, readContent } from '@/lib/testing/profile-files'
import { parseLapLines } from './lap-lines'

const flat = (laps) => Object.fromEntries(laps.map(({ path, totalMs }) => [path.join('/'), totalMs]))

describe('lap lines', () => {
  it('nest under the bucket of their prefix, in any order', () => {
    const laps = parseLapLines(
      'grow-profile: find=2.32s split=1s\nfit-profile: grow=4.00s score=0.5s\ningest-profile: fit=0.10s',
    )
    expect(flat(laps)).toEqual({
      fit: 4500,
      'fit/grow': 4000,
      'fit/grow/find': 2320,
      'fit/grow/split': 1000,
      'fit/score': 500,
      ingest: 100,
      'ingest/fit': 100,
    })
    expect(laps[2].roundingMs).toBe(5)
  })

  it.each([
    '[12:00:01] INFO grow-profile: find=1.5s split=20ms | 48 launches',
    '\u001b[32mgrow-profile:\u001b[0m find=1500000us split=2e7ns\r',
    'Grow-Profile: find = 1,5 s, split = 20 ms, nodes=506',
    'grow-profile:\u00a0find=1.5s,split=.02s',
  ])('may be written %j', (line) => {
    expect(flat(parseLapLines(line))).toEqual({ grow: 1520, 'grow/find': 1500, 'grow/split': 20 })
  })

  it.each([
    ['grow-profile: find=1,234s', /decimals or thousands/],
    ['start\ngrow-profile: find=-2s', /Line 2: find=-2s is not a time/],
    ['grow-profile: find=2.32', /no units/],
  ])('are refused as %j', async (text, message) => {
    await expect(readContent(text)).rejects.toThrow(message)
  })

  it('count a warm-up once, and take totals from a result row in the log', async () => {
    const profile = await readContent('fit-profile: grow=0.01s\n{"fit_s": 6, "train_s": 5}\nfit-profile: grow=4.00s')
    expect(flat(profile.lapTotals)).toEqual({ fit: 5000, 'fit/grow': 4000 })
    expect(anomalyCounts(profile)).toEqual({ 'earlier-lap-line': 1 })
  })

  it("put a peeled wait in its lap, and keep the device's clock out of the host's", () => {
    const laps = parseLapLines(
      'grow-profile: find=2.00s\ncuda-upload-decomp: gpu_wait=1.90s gh=0.10s\ncuda-round-decomp: hist=1.95s',
    )
    const lap = (name) => laps.find(({ path }) => path.at(-1) === name)
    expect(lap('gpu_wait')).toMatchObject({ path: ['grow', 'find', 'gpu_wait'], role: 'wait' })
    expect([lap('gh').secondView, lap('hist').onDevice]).toEqual([true, true])
  })

  it('survive lines that name each other', () => {
    expect(flat(parseLapLines('a-profile: b=1s\nb-profile: a=1s'))).toEqual({ b: 1000, 'b/a': 1000, 'b/a/b': 1000 })
  })
})

describe('result rows', () => {
  const rows = [
    {
      variant: 'gpu',
      cell: { iters: 60, rows: 1000, seed: 4 },
      host: { name: 'pod' },
      fit_s: 5,
      r2_test: 0.8,
      cmd: 'TOKEN=hunter2 run',
      profile: { fit_grow: 4, grow_find: 3 },
    },
    { variant: 'cpu', iters: 100, status: 'oom', fit_s: null },
  ]

  it.each([
    ['lines', rows.map((row) => JSON.stringify(row)).join('\r\n')],
    ['a list', JSON.stringify(rows, null, 2)],
    ['a list on one line', JSON.stringify(rows)],
  ])('are read from %s', async (_, text) => {
    const profile = await readContent(text)
    expect(profile.ladder).toMatchObject([
      {
        variant: 'gpu',
        status: 'ok',
        rounds: 60,
        fitS: 5,
        metrics: { r2: 0.8 },
        workload: { rows: 1000, host: 'pod' },
      },
      { variant: 'cpu', status: 'oom', rounds: 100, fitS: undefined },
    ])
    expect(flat(profile.ladder[0].laps)).toEqual({ fit: 4000, 'fit/grow': 4000, 'fit/grow/find': 3000 })
    expect(anomalyCounts(profile)).toEqual({ 'failed-run': 1 })
    expect(JSON.stringify(profile)).not.toContain('hunter2')
  })

  it('count a line that was cut', async () => {
    const profile = await readContent(`${JSON.stringify(rows[0])}\n{"variant": "gpu", "fit_`)
    expect(profile.health).toMatchObject([{ kind: 'unreadable-line', example: 'line 2' }])
  })
})
