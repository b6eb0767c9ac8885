import type { ReactNode } from 'react'
import { Panel } from '@/components/ui/page'
import { TimeLegend } from '@/components/ui/time-kinds'
import { largest, sumOf } from '@/lib/core/collections'
import { formatCount, formatMs, formatPercent } from '@/lib/core/format'
import type { Excerpt, Lap, TimeSplit } from '@/lib/explain/explanation'
import { lapWeight, noTime, SPLIT_KEYS, totalOf } from '@/lib/explain/laps'
import { describeSplit, Keys, PlainBar, Segment, SplitBar } from './bars'
import type { Explained } from './explained'
import { LapLink } from './links'
import { childrenOf, findLap, lineageOf, titleOf } from './use-explanation'

const MAX_LEVELS = 4
const MAX_BUCKETS = 8

interface Bucket {
  name: string
  lap?: Lap
  split: TimeSplit
  deviceMs: number
}

/** From the lead thread down through the round, and on into whichever lap holds the most. */
function levelsOf(explanation: Excerpt): Lap[] {
  const start = findLap(explanation, explanation.rounds?.lap ?? explanation.leadLap)
  const chain = start ? lineageOf(explanation, start) : []
  for (let lap = start; lap;) {
    const floor = lap.totalMs / 10
    const parents = childrenOf(explanation, lap).filter(({ childrenMs }) => childrenMs > floor)
    lap = largest(parents, ({ totalMs }) => totalMs)
    if (lap) chain.push(lap)
  }
  // A lap that is one child and nothing else shows nothing that the child does not.
  const isWrapper = (lap: Lap): boolean =>
    childrenOf(explanation, lap).some(({ totalMs }) => totalMs > lap.totalMs * 0.98)
  const telling = chain.filter((lap) => !isWrapper(lap))
  const split = telling.filter(({ childrenMs }) => childrenMs > 0)
  return split.length > 0 ? split.slice(0, MAX_LEVELS) : chain.slice(-1)
}

/** A lap's largest children in the order in which they first ran, the others as one, and then its own time. */
function bucketsOf(explanation: Excerpt, lap: Lap): Bucket[] {
  const children = childrenOf(explanation, lap).filter(({ totalMs }) => totalMs > 0)
  const shown = new Set(children.toSorted((a, b) => lapWeight(b) - lapWeight(a)).slice(0, MAX_BUCKETS))
  const buckets: Bucket[] = children
    .filter((child) => shown.has(child))
    .map((child) => ({ name: titleOf(child), lap: child, split: child.inclusive, deviceMs: child.deviceMs }))
  const others = noTime()
  for (const key of SPLIT_KEYS)
    others[key] = Math.max(0, lap.inclusive[key] - lap[key] - sumOf(buckets, ({ split }) => split[key]))
  const hasOthers = totalOf(others) > lap.totalMs * 1e-6
  const rest: Bucket[] = [
    { name: 'smaller laps', split: hasOthers ? others : noTime(), deviceMs: 0 },
    {
      name: lap.childrenMs > 0 ? 'its own waits and copies' : 'its own time',
      split: { ...lap, gapMs: 0 },
      deviceMs: 0,
    },
    { name: 'in no lap', split: { ...noTime(), gapMs: lap.gapMs }, deviceMs: lap.childrenMs > 0 ? lap.ownDeviceMs : 0 },
  ]
  return [...buckets, ...rest.filter(({ split }) => totalOf(split) > 0)]
}

function Level({ explanation, lap, links }: Explained & { lap: Lap }): ReactNode {
  const buckets = bucketsOf(explanation, lap)
  const longest = Math.max(...buckets.map(({ split, deviceMs }) => Math.max(totalOf(split), deviceMs)))
  const each = (ms: number): string => formatMs(ms / Math.max(1, lap.count))
  return (
    <section aria-label={`Inside ${titleOf(lap)}`} className="flex min-w-0 flex-col gap-2">
      <h3 className="flex items-baseline gap-2 whitespace-nowrap">
        <span className="truncate font-semibold">
          {lap.parent === null ? 'The run' : <LapLink links={links} lap={lap} />}
        </span>
        <span className="text-muted">
          {lap.count > 1 && `${formatCount(lap.count)} × `}
          {each(lap.totalMs)}
        </span>
        <span className="ml-auto text-xs text-muted">{formatPercent(1 - lap.gapMs / lap.totalMs)} accounted for</span>
      </h3>
      <div className="flex overflow-clip" aria-hidden>
        {buckets.map(({ name, split }, index) => (
          <Segment
            key={index}
            name={name}
            title={`${name}: ${describeSplit(split)}`}
            ms={totalOf(split)}
            wholeMs={lap.totalMs}
          >
            <SplitBar split={split} wholeMs={totalOf(split)} className="h-full" />
          </Segment>
        ))}
      </div>
      <ul className="flex flex-col">
        {buckets.map(({ name, lap: child, split, deviceMs }, index) => (
          <li
            key={index}
            title={describeSplit(split) + (deviceMs > 0 ? `; launches ${formatMs(deviceMs)} of GPU work` : '')}
            className="grid h-6 grid-cols-[min(35%,14rem)_minmax(0,1fr)_4rem_3rem] items-center gap-x-2"
          >
            <span className="truncate">
              {child ? <LapLink links={links} lap={child} /> : <i className="text-muted">{name}</i>}
            </span>
            <span className="flex flex-col gap-px">
              <SplitBar split={split} wholeMs={longest} />
              {deviceMs > longest / 200 && <PlainBar value={deviceMs} whole={longest} className="h-1 bg-device" />}
            </span>
            <span className="text-right">{each(totalOf(split))}</span>
            <span className="text-right text-muted">{formatPercent(totalOf(split) / lap.totalMs)}</span>
          </li>
        ))}
      </ul>
    </section>
  )
}

/** The buckets of each level against its own wall clock. */
export function ConservationPicture({ explanation, links }: Explained): ReactNode {
  const levels = levelsOf(explanation).filter(({ totalMs }) => totalMs > 0)
  if (levels.length === 0) return null
  const columns = levels.length === 4 ? 'lg:grid-cols-2' : 'grid-cols-[repeat(auto-fit,minmax(min(20rem,100%),1fr))]'
  const legend = (
    <>
      <TimeLegend />
      {explanation.device.busyMs > 0 && <Keys of={{ 'GPU work launched': 'ml-1 h-1 w-3 bg-device' }} />}
    </>
  )
  return (
    <Panel title="Where the time goes" hint="Under each lap, what one call of it holds on average" actions={legend}>
      <div className={`grid gap-x-8 gap-y-5 ${columns}`}>
        {levels.map((lap) => (
          <Level key={lap.id} explanation={explanation} lap={lap} links={links} />
        ))}
      </div>
    </Panel>
  )
}
