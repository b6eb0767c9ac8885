import type { ReactNode } from 'react'
import { leverHref, TitleLink } from '@/components/decisions/marks'
import { Badge, type Tone } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import { Panel, Prose } from '@/components/ui/page'
import { numberColumn, TablePanel, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { formatRange, formatSaving } from '@/lib/decisions/amounts'
import type { Range } from '@/lib/decisions/records'
import type { Tried } from '@/lib/tune/report'
import { placeOf, STATE_WORDS } from '@/lib/tune/wording'

const TONES: Partial<Record<Tried['state'], Tone>> = {
  kept: 'good',
  refuted: 'bad',
  inconclusive: 'warn',
  trying: 'accent',
}

function Amount({ range }: { range: Range }): ReactNode {
  return (
    <>
      {formatSaving(range.savedMs)}
      <span className="block text-xs text-muted">{formatRange(range)}</span>
    </>
  )
}

const COLUMNS: Column<Tried>[] = [
  wideColumn('Fix', ({ leverId, title, why }) => (
    <div className="py-1.5 whitespace-normal">
      <TitleLink href={leverHref(leverId)}>{title}</TitleLink>
      <Prose text={why} className="text-xs text-muted wrap-anywhere" />
    </div>
  )),
  numberColumn('Should save', (fix) => <Amount range={fix} />),
  numberColumn('Did save', ({ measured, benchId }) =>
    measured ? (
      <Link href={`/benches/${benchId}`} className="hover:text-accent">
        <Amount range={measured} />
      </Link>
    ) : null,
  ),
  textColumn('Result', ({ state }) => <Badge tone={TONES[state]}>{STATE_WORDS[state]}</Badge>),
]

export function PriceTable({ levers }: { levers: Tried[] }): ReactNode {
  return (
    <TablePanel
      isList
      title="Every fix that was considered"
      hint="time saved in a step, on top of the fixes kept before it"
      rows={levers}
      rowKey={({ leverId }) => leverId}
      columns={COLUMNS}
    />
  )
}

export function Edits({ kept, actions }: { kept: Tried[]; actions: ReactNode }): ReactNode {
  return (
    <Panel
      title="What to change"
      hint="or edit nothing: save the file beside your script, and train with `lapbook run`"
      actions={actions}
    >
      <ol className="flex flex-col gap-2.5">
        {kept.map((fix) => (
          <li key={fix.leverId}>
            <p className="flex flex-wrap items-center gap-x-2.5">
              <span className="font-medium">{fix.title}</span>
              {fix.where && <code className="text-muted wrap-anywhere">{placeOf(fix)}</code>}
              {fix.changesNumerics && <Badge tone="warn">changes the numerics</Badge>}
            </p>
            {[fix.change, ...fix.remarks].map((text) => (
              <Prose key={text} text={text} className="text-muted wrap-anywhere" />
            ))}
          </li>
        ))}
      </ol>
    </Panel>
  )
}
