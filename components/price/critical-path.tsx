import type { ReactNode } from 'react'
import { Keys, PlainBar, Segment, timeColumn } from '@/components/explain/bars'
import { Panel } from '@/components/ui/page'
import { barColumn, numberColumn, Table, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { entryOf, sumOf } from '@/lib/core/collections'
import { formatMs, formatPercent } from '@/lib/core/format'
import { shorten } from '@/lib/explain/lap-names'
import { GAP } from '@/lib/explain/laps'
import type { CriticalPath, Price } from '@/lib/price/price-schema'
import { PATH_SIDE_WORDS } from '@/lib/price/wording'

const MAX_ROWS = 12
const COLORS = {
  host: 'bg-work',
  device: 'bg-device',
  wait: 'bg-wait',
  work: 'bg-work',
  transfer: 'bg-transfer',
  other: 'bg-line-strong',
}

interface Link {
  name: string
  title?: string
  side: keyof typeof COLORS
  before: number
  after: number
}

const lastOfPath = (path: string[]): string =>
  path.at(-1) === GAP ? `${path.at(-2)}, outside its laps` : path[path.length - 1]

function linksOf(paths: Record<'before' | 'after', CriticalPath>): Link[] {
  const links = new Map<string, Link>()
  for (const when of ['before', 'after'] as const) {
    for (const { lap, path, side, ms } of paths[when].rows) {
      const create = (): Link => ({
        name: shorten(lastOfPath(path)),
        title: path.join(' / '),
        side,
        before: 0,
        after: 0,
      })
      entryOf(links, `${lap ?? path.join()} ${side}`, create)[when] += ms
    }
  }
  const sorted = [...links.values()].sort((a, b) => Math.max(b.before, b.after) - Math.max(a.before, a.after))
  const [before, after] = (['before', 'after'] as const).map((when) =>
    sumOf(sorted.slice(MAX_ROWS), (link) => link[when]),
  )
  const rest: Link[] = [
    { name: 'smaller laps', side: 'other', before, after },
    { name: 'launch and dispatch delays', side: 'other', before: paths.before.latencyMs, after: paths.after.latencyMs },
  ]
  return [...sorted.slice(0, MAX_ROWS), ...rest.filter((link) => link.before + link.after > 1e-6)]
}

function PathBar({ links, when, wholeMs }: { links: Link[]; when: 'before' | 'after'; wholeMs: number }): ReactNode {
  return (
    <div className="grid grid-cols-[3.5rem_minmax(0,1fr)_4rem] items-end gap-2">
      <span className="text-muted">{when === 'before' ? 'Now' : 'After'}</span>
      <span className="flex" aria-hidden>
        {links.map((link, index) => (
          <Segment
            key={index}
            name={link.name}
            title={`${link.name}: ${formatMs(link[when])}`}
            ms={link[when]}
            wholeMs={wholeMs}
          >
            <span className={`block h-full ${COLORS[link.side]}`} />
          </Segment>
        ))}
      </span>
      <span className="text-right">{formatMs(sumOf(links, (link) => link[when]))}</span>
    </div>
  )
}

/** What sets the run's length, and what would once the changes are made. */
export function CriticalPathPanel({ price }: { price: Price }): ReactNode {
  const { criticalPath, scales, savedMs } = price
  if (!criticalPath) return null
  const wallMs = price.replayedMs ?? price.wallMs
  const links = linksOf(criticalPath)
  const isJob = links.some(({ side }) => side === 'work')
  const isChanged = scales.length > 0
  const wholeMs = Math.max(wallMs, wallMs - savedMs)
  const [shown, shownMs] = isChanged ? (['after', wallMs - savedMs] as const) : (['before', wallMs] as const)
  const columns: Column<Link>[] = [
    wideColumn(isJob ? 'Rank or collective' : 'Lap', ({ name, title }) => <span title={title}>{name}</span>),
    textColumn('On', ({ side }) => side !== 'other' && PATH_SIDE_WORDS[side]),
    barColumn(
      '',
      (link) => <PlainBar value={Math.max(0, link[shown])} whole={shownMs} className={`h-2.5 ${COLORS[link.side]}`} />,
      'min-w-16',
    ),
    numberColumn(isChanged ? 'Share after' : 'Share', (link) => formatPercent(link[shown] / shownMs)),
    timeColumn('Now', ({ before }) => before),
    ...(isChanged ? [timeColumn<Link>('After', ({ after }) => after)] : []),
  ]
  const waits = links.some(({ side }) => side === 'wait') && { 'waiting for input': 'size-2.5 bg-wait' }
  const legend = (
    <Keys
      of={
        isJob
          ? { rank: 'size-2.5 bg-work', link: 'size-2.5 bg-transfer' }
          : { CPU: 'size-2.5 bg-work', GPU: 'size-2.5 bg-device', ...waits }
      }
    />
  )
  return (
    <Panel title="Critical path" hint="Only work on it can save time" actions={legend} flush>
      <div className="flex flex-col gap-1.5 border-b p-3.5">
        <PathBar links={links} when="before" wholeMs={wholeMs} />
        {isChanged && <PathBar links={links} when="after" wholeMs={wholeMs} />}
      </div>
      <Table label="Critical path" rows={links} columns={columns} />
    </Panel>
  )
}
