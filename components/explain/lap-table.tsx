import { useState, type ReactNode } from 'react'
import { Button } from '@/components/ui/button'
import { barColumn, Table, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { TIME_KINDS } from '@/components/ui/time-kinds'
import { plural } from '@/lib/core/format'
import type { Lap } from '@/lib/explain/explanation'
import { depthOf, inTreeOrder, lapWeight } from '@/lib/explain/laps'
import { COUNT, kindColumn, SplitBar, timeColumn } from './bars'
import { Omitted, type Explained } from './explained'
import type { Focus } from './icicle'
import { TextLink, type RunLinks } from './links'
import { childrenOf, lineageOf, titleOf } from './use-explanation'

const SHORT_LIST = 30
const INDENT = 14
const MAX_INDENTS = 12
const SIDE_NAMES: Record<string, string> = { host: 'CPU', device: 'GPU' }

function PriceLinks({ lap, links }: { lap: Lap; links: RunLinks }): ReactNode {
  const sides = [lap.totalMs > 0 && 'host', lap.deviceMs > 0 && 'device'].filter((side) => side !== false)
  return (
    <span className="flex gap-2 text-xs text-accent">
      {sides.map((side) => (
        <TextLink
          key={side}
          href={links.whatIf([`${side}:${lap.scaleName}=0`])}
          title={`What removing its ${SIDE_NAMES[side]} work would save`}
        >
          {SIDE_NAMES[side]}
        </TextLink>
      ))}
    </span>
  )
}

export function LapTable({ explanation, links, focus, onFocus }: Explained & Focus): ReactNode {
  const [showsAll, setShowsAll] = useState(false)
  const all = inTreeOrder(explanation.laps).filter((lap) => lapWeight(lap) > 0)
  const heaviest = all.toSorted((a, b) => lapWeight(b) - lapWeight(a)).slice(0, SHORT_LIST)
  const short = new Set(
    [...heaviest, ...childrenOf(explanation, focus).slice(0, SHORT_LIST), focus].flatMap((lap) =>
      lineageOf(explanation, lap),
    ),
  )
  const laps = showsAll ? all : all.filter((lap) => short.has(lap))
  const columns: Column<Lap>[] = [
    wideColumn('Lap', (lap) => (
      <button
        type="button"
        title={lap.path.join(' / ')}
        onClick={() => onFocus(lap)}
        className={`block max-w-full cursor-pointer truncate text-left hover:text-accent ${lap.parent === null ? 'font-semibold' : ''}`}
        style={{ paddingLeft: Math.min(depthOf(lap), MAX_INDENTS) * INDENT }}
      >
        {titleOf(lap)}
      </button>
    )),
    barColumn('Of the run', (lap) => <SplitBar split={lap.inclusive} wholeMs={explanation.wallMs} />, 'min-w-28'),
    COUNT,
    timeColumn('Total', (lap) => lap.totalMs),
    timeColumn('Inner laps', (lap) => lap.childrenMs),
    ...TIME_KINDS.map(kindColumn),
    ...(laps.some(({ deviceMs }) => deviceMs > 0) ? [timeColumn<Lap>('GPU work', (lap) => lap.deviceMs)] : []),
    textColumn('Price', (lap) => <PriceLinks lap={lap} links={links} />),
  ]
  return (
    <>
      <Table label="Laps" rows={laps} columns={columns} rowKey={({ id }) => id} isSelected={(lap) => lap === focus} />
      {laps.length < all.length ? (
        <div className="border-t px-3.5 py-2">
          <Button small onClick={() => setShowsAll(true)}>
            Show {plural(all.length - laps.length, 'smaller lap')}
          </Button>
        </div>
      ) : (
        <Omitted count={explanation.omitted.laps} />
      )}
    </>
  )
}
