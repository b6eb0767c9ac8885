import { describe, expect, it } from 'vitest'
import { anomalyCounts, outline, readContent, slice } from '@/lib/testing/profile-files'
import { withheldBy } from '../health'
import { SpanKind } from '../span-table'

const named = (rawName) => `{"traceEvents": [
  {"ph": "X", "name": "before", "pid": 1, "tid": 1, "ts": 10, "dur": 1},
  {"ph": "X", "name": "${rawName}", "pid": 1, "tid": 1, "ts": 12, "dur": 1},
  {"ph": "X", "name": "after", "pid": 1, "tid": 1, "ts": 14, "dur": 1}
]}`
const mark = (ph, name, ts) => ({ ph, name, pid: 1, tid: 1, ts })

describe('names that are not valid JSON', () => {
  it.each([
    ['bad-escape', String.raw`C:\Users\new\train.py(3): step`],
    ['bad-escape', 'C:\\work\\'],
    ['raw-quote', 'def f(x): return x["a", "b"] + {"k": "v"}.get("k")'],
    ['raw-quote', 'say "hi"'],
    ['control-character', 'line one\nline two'],
    ['control-character', 'copy\u0001kernel'],
  ])('%s: %j', async (kind, name) => {
    const profile = await readContent(named(name))
    expect(profile.spans.names).toEqual(['before', name, 'after'])
    expect(anomalyCounts(profile)).toEqual({ [kind]: 1 })
  })

  it('restores a Windows path whose backslashes all look like escapes', async () => {
    const path = String.raw`torch\nn\functional.py(9): relu`
    const profile = await readContent(named(path).replace('after', String.raw`C:\Users`))
    expect(profile.spans.names).toContain(path)
  })

  it('shows a byte that is not UTF-8', async () => {
    const profile = await readContent(Buffer.from(named('caf\xe9'), 'latin1'))
    expect(profile.spans.names[1]).toBe('caf\uFFFD')
    expect(anomalyCounts(profile)).toEqual({ 'bad-utf8': 1 })
  })
})

describe('the list of events', () => {
  const two = JSON.stringify([slice('a', 1, 2), slice('b', 5, 2)])
  const both = ['thread 1: a 0+2', 'thread 1: b 4+2']

  it.each([
    ['a bare array', two, {}],
    ['a byte-order mark', `\uFEFF${two}`, {}],
    ['no closing bracket', two.slice(0, -1), { unterminated: 1 }],
    ['no closing bracket, after a comma', `${two.slice(0, -1)},\n`, { unterminated: 1 }],
    ['an empty last event', two.replace(/]$/, ',{}]'), { 'empty-event': 1 }],
    ['a trailing comma', two.replace(/]$/, ',]'), {}],
    ['a bare NaN', two.replace('"dur":2', '"dur":2,"args":{"rate":NaN,"peak":-inf}'), { 'non-finite-number': 1 }],
    ['a broken event', two.replace('},', '},{"ph":"X","name":oops},'), { 'unreadable-event': 1 }],
    ['an event without its end', two.replace('},', '},{"ph":"X","ts":3,'), { 'unreadable-event': 1 }],
    ['one event a line, with no list', two.slice(1, -1).replace('},', '}\n'), {}],
  ])('may have %s', async (_, text, anomalies) => {
    const profile = await readContent(text)
    expect(outline(profile)).toEqual(both)
    expect(anomalyCounts(profile)).toEqual(anomalies)
  })

  it('keeps what precedes a cut, and withholds what the rest could change', async () => {
    const profile = await readContent(`{"traceEvents":${two.slice(0, -12)}`)
    expect(outline(profile)).toEqual(both.slice(0, 1))
    expect(withheldBy(profile.health, 'conservation').kind).toBe('truncated')
  })

  it('is refused when a second trace follows, which would be lost', async () => {
    await expect(readContent(`{"traceEvents":${two}}\n{"traceEvents":${two}}`)).rejects.toThrow(/several traces/)
  })

  it('is refused when nothing in it has a duration', async () => {
    await expect(readContent({ traceEvents: [] })).rejects.toThrow(/no events with a duration/)
  })
})

describe('times', () => {
  it.each([
    ['strings', (ts) => `"${ts}"`],
    ['numbers', (ts) => ts],
  ])('keep their nanoseconds as %s too long for a double', async (_, write) => {
    const event = (name, ts) => `{"ph":"X","name":"${name}","pid":1,"tid":1,"ts":${write(ts)},"dur":0.1}`
    const events = [
      event('a', '1712195495505583.101'),
      event('b', '1712195495505583.202'),
      event('c', '1712195495505583.303'),
    ]
    expect(outline(await readContent(`[${events}]`))).toEqual([
      'thread 1: a 0+0.1',
      'thread 1: b 0.101+0.1',
      'thread 1: c 0.202+0.1',
    ])
  })

  it('may start at zero', async () => {
    expect(outline(await readContent([slice('a', 0, 9), slice('b', 2, 1)]))).toEqual([
      'thread 1: a 0+9',
      'thread 1: a > b 2+1',
    ])
  })

  it('nest events written when they end, equal ones too', async () => {
    const profile = await readContent([slice('inner', 2, 3), slice('middle', 2, 3), slice('outer', 1, 9)])
    expect(outline(profile).at(-1)).toBe('thread 1: outer > middle > inner 1+3')
  })

  it('nest events written when they begin, equal ones too', async () => {
    const profile = await readContent([slice('outer', 1, 9), slice('middle', 2, 3), slice('inner', 2, 3)])
    expect(outline(profile).at(-1)).toBe('thread 1: outer > middle > inner 1+3')
  })

  it('move a range that overlaps another to its own lane, whole', async () => {
    const profile = await readContent([slice('a', 100, 50), slice('b', 120, 50)])
    expect(outline(profile)).toEqual(['thread 1: a 0+50', 'thread 1, lane 2: b 20+50'])
  })

  it('drop an event with a time that is no time', async () => {
    const profile = await readContent([
      slice('a', 1, 1),
      slice('b', 'soon', 1),
      slice('c', 2, -5),
      slice('d', 3, 1e300),
    ])
    expect(anomalyCounts(profile)).toEqual({ 'unreadable-event': 3 })
  })
})

describe('begin and end events', () => {
  it('pair up in any order', async () => {
    const profile = await readContent([mark('E', '', 9), mark('B', 'b', 2), mark('B', 'a', 1), mark('E', '', 4)])
    expect(outline(profile)).toEqual(['thread 1: a 0+8', 'thread 1: a > b 1+2'])
  })

  it('pair by name when one begins as another ends', async () => {
    const profile = await readContent([mark('B', 'a', 1), mark('B', 'b', 5), mark('E', 'a', 5), mark('E', 'b', 8)])
    expect(outline(profile)).toEqual(['thread 1: a 0+4', 'thread 1: b 4+3'])
  })

  it('count those without a partner', async () => {
    const profile = await readContent([mark('E', 'x', 1), mark('B', 'a', 2), mark('B', 'lost', 3), mark('E', 'a', 4)])
    expect(outline(profile)).toEqual(['thread 1: a 0+2'])
    expect(anomalyCounts(profile)).toEqual({ 'unopened-range': 1, 'unclosed-range': 1 })
  })
})

it('takes another tracer’s "kernel" category for a lap, and names threads from later events', async () => {
  const name = { ph: 'M', name: 'thread_name', pid: 1, tid: '1', args: { name: 'worker' } }
  const profile = await readContent([slice('syscall', 1, 2, { cat: 'kernel' }), name])
  expect([profile.format, ...outline(profile)]).toEqual(['chrome', 'worker: syscall 0+2'])
})

it("reads JAX's GPU streams as device work, and not the lines derived from them", async () => {
  const naming = (name, tid, value) => ({ ph: 'M', name, pid: 9, tid, args: { name: value } })
  const { spans, health } = await readContent([
    naming('process_name', 0, '/device:GPU:0'),
    naming('thread_name', 1, 'Stream #13(Compute,MemcpyD2H)'),
    naming('thread_name', 2, 'XLA Ops'),
    slice('cuLaunchKernel', 1, 1, { args: { correlation_id: '4' } }),
    slice('MemcpyD2H', 3, 1, { args: { correlation_id: '5' } }),
    slice('fusion', 3, 5, { pid: 9, args: { correlation_id: '4', kernel_details: 'regs:32' } }),
    slice('MemcpyD2H', 9, 1, {
      pid: 9,
      args: { correlation_id: '5', memcpy_details: 'kind_src:device kind_dst:pinned size:64' },
    }),
    slice('fusion', 3, 5, { pid: 9, tid: 2 }),
  ])
  expect([...spans.kind]).toEqual([SpanKind.Launch, SpanKind.CopyCall, SpanKind.Kernel, SpanKind.CopyD2H])
  expect([spans.tracks[1].name, spans.bytes[3], health]).toEqual(['stream 13', 64, []])
})
