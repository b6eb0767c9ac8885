import type { HealthLog } from './health'
import { isCopyKind, isDeviceKind, NONE, SpanFlag, SpanKind, type SpanIndex, type SpanTable } from './span-table'

/** Host and device clocks are matched only to some microseconds. */
const CLOCK_SLACK_NS = 200_000
/** Timestamps in whole microseconds make neighbours seem to overlap by one. */
const OVERLAP_SLACK_NS = 1000

/** Looks for the faults that show only when device work is set beside its launches, and mends those that it can. */
export function checkDeviceWork(spans: SpanTable, health: HealthLog): void {
  foldInnerCalls(spans)
  let deviceSpans = 0
  for (const [index, track] of spans.tracks.entries()) {
    if (track.type !== 'stream') continue
    checkStream(spans, spans.trackOffsets[index], spans.trackOffsets[index + 1], health)
    deviceSpans += spans.trackOffsets[index + 1] - spans.trackOffsets[index]
  }
  checkLaunches(spans, health)
  for (const kind of ['zero-time', 'launch-without-work', 'work-before-launch', 'shared-correlation'] as const) {
    health.weigh(kind, deviceSpans)
  }
}

/** A runtime call and the driver call inside it share one correlation. The outer one stands for both. */
function foldInnerCalls({ length, kind, correlation, parent }: SpanTable): void {
  for (let row = length - 1; row >= 0; row--) {
    if (correlation[row] === 0 || parent[row] === NONE || correlation[parent[row]] !== correlation[row]) continue
    if (kind[parent[row]] === SpanKind.Call) kind[parent[row]] = kind[row]
    kind[row] = SpanKind.Call
    correlation[row] = 0
  }
}

function checkStream(spans: SpanTable, first: SpanIndex, end: SpanIndex, health: HealthLog): void {
  const { start, duration, kind, correlation, flags, bytes } = spans
  for (let row = first; row < end; row++) {
    if (isCopyKind(kind[row]) && bytes[row] === 0) health.note('copy-without-bytes', spans.names[spans.name[row]])
    const stop = start[row] + duration[row]
    if (row + 1 === end || stop <= start[row + 1] + OVERLAP_SLACK_NS) continue

    // A dependent launch overlaps the next kernel, and a graph's branches overlap each other. Neither covers two
    // separate launches that ran one after the other.
    const covers = (later: SpanIndex): boolean =>
      later < end &&
      start[later] + duration[later] <= stop &&
      (correlation[later] === 0 || correlation[later] !== correlation[row])
    const isOverlong =
      kind[row] === SpanKind.Kernel &&
      covers(row + 1) &&
      covers(row + 2) &&
      start[row + 2] + OVERLAP_SLACK_NS >= start[row + 1] + duration[row + 1]
    health.note(isOverlong ? 'overlong-kernel' : 'overlapping-kernels', spans.names[spans.name[row]])
    if (isOverlong) {
      duration[row] = start[row + 1] - start[row]
      flags[row] |= SpanFlag.Repaired
    }
  }
}

/** The rows of each correlation in turn, through one native sort of (correlation, row) pairs. */
function forEachCorrelation({ length, correlation }: SpanTable, visit: (rows: SpanIndex[]) => void): void {
  let count = 0
  for (let row = 0; row < length; row++) if (correlation[row] !== 0) count++
  const pairs = new Uint32Array(2 * count)
  for (let row = 0, at = 0; row < length; row++) {
    if (correlation[row] === 0) continue
    pairs[at++] = row
    pairs[at++] = correlation[row]
  }
  new BigUint64Array(pairs.buffer).sort()
  let rows: SpanIndex[] = []
  for (let at = 0; at < pairs.length; at += 2) {
    rows.push(pairs[at])
    if (pairs[at + 3] === pairs[at + 1]) continue
    visit(rows)
    rows = []
  }
}

function checkLaunches(spans: SpanTable, health: HealthLog): void {
  const { kind, start, duration, track } = spans
  const nameOf = (row: SpanIndex): string => spans.names[spans.name[row]]
  const captured = launchesIntoGraphs(spans)
  const barren: SpanIndex[] = []
  let lastFruitful = -Infinity
  let lastWorkEnd = -Infinity

  forEachCorrelation(spans, (rows) => {
    const call = rows.find((row) => !isDeviceKind(kind[row]))
    const work = rows.find((row) => isDeviceKind(kind[row]))
    if (call === undefined) return health.note('work-without-launch', nameOf(rows[0]), rows.length)
    if (work === undefined) {
      // Libraries often set zero bytes, which runs nothing.
      if (kind[call] === SpanKind.Launch && !captured.has(call) && !nameOf(call).includes('Memset')) barren.push(call)
      return
    }
    if (rows.some((row) => !isDeviceKind(kind[row]) && track[row] !== track[call])) {
      health.note('shared-correlation', nameOf(call))
    } else if (start[work] < start[call] - CLOCK_SLACK_NS) health.note('work-before-launch', nameOf(work))
    lastFruitful = Math.max(lastFruitful, start[call])
    lastWorkEnd = Math.max(lastWorkEnd, start[work] + duration[work])
  })

  for (const call of barren) {
    const wasStillQueued = start[call] > lastFruitful && start[call] < lastWorkEnd
    health.note(wasStillQueued ? 'queued-at-end' : 'launch-without-work', nameOf(call))
  }
}

/** While a stream is being captured, a launch adds a node to a graph and runs nothing. */
function launchesIntoGraphs({ names, name, kind, length, track }: SpanTable): Set<SpanIndex> {
  const steps = names.map((text) => /^(?:cuda|cu|hip)Stream(Begin|End)Capture/.exec(text)?.[1])
  const captured = new Set<SpanIndex>()
  let capturing = NONE
  for (let row = 0; row < length; row++) {
    if (kind[row] === SpanKind.Call && steps[name[row]]) capturing = steps[name[row]] === 'Begin' ? track[row] : NONE
    if (kind[row] === SpanKind.Launch && track[row] === capturing) captured.add(row)
  }
  return captured
}
