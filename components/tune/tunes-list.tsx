'use client'

import { Plus } from 'lucide-react'
import { useQueryStates } from 'nuqs'
import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import type { ApiOutput } from '@/components/api/types'
import { Badge, StatusBadge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { ExampleButton } from '@/components/ui/example-button'
import { Link } from '@/components/ui/link'
import { LIST_QUERY, PAGE_SIZE, RecordList } from '@/components/ui/record-list'
import { Empty, LoadedPage } from '@/components/ui/states'
import { numberColumn, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { formatDate, formatMs } from '@/lib/core/format'
import { formatTimes } from '@/lib/tune/wording'

const COLUMNS: Column<ApiOutput<'GET /api/tunes'>['tunes'][number]>[] = [
  wideColumn('Name', ({ id, name, example }) => (
    <>
      <Link href={`/tunes/${id}`} className="font-medium wrap-anywhere hover:text-accent">
        {name}
      </Link>{' '}
      {example && <Badge>example</Badge>}
    </>
  )),
  textColumn('Status', ({ status }) => <StatusBadge status={status} />),
  numberColumn('A step before', ({ beforeMs }) => formatMs(beforeMs)),
  numberColumn('After', ({ afterMs }) => formatMs(afterMs)),
  numberColumn('Speed-up', ({ speedup }) => formatTimes(speedup)),
  numberColumn('Fixes kept', ({ kept }) => kept.length),
  textColumn('Started', ({ createdAt }) => formatDate(createdAt), 'text-muted'),
]

export function TunesList(): ReactNode {
  const [{ search, page }, setQuery] = useQueryStates(LIST_QUERY)
  const input = { search: search || undefined, page, pageSize: PAGE_SIZE }
  const list = useApi('GET /api/tunes', input, { live: 'tunes', keepPrevious: true })
  const actions = (
    <ButtonLink icon={Plus} href="/tunes/new" variant="primary">
      New tune
    </ButtonLink>
  )
  return (
    <LoadedPage
      title="Tunes"
      about="A tune tries speed-ups on a PyTorch program, with no edit, and keeps those that work."
      actions={actions}
      query={list}
    >
      {({ tunes, total }) =>
        total === 0 && !search && !list.isPlaceholderData ? (
          <Empty title="No tunes yet" action={<ExampleButton name="tune" />}>
            Start one here, or run `lapbook tune -- python train.py`.
          </Empty>
        ) : (
          <RecordList
            label="Tunes"
            placeholder="Search by name"
            query={{ search, page }}
            onQuery={setQuery}
            total={total}
            rows={tunes}
            columns={COLUMNS}
            noMatch={<Empty title="No tune matches" />}
          >
            {null}
          </RecordList>
        )
      }
    </LoadedPage>
  )
}
