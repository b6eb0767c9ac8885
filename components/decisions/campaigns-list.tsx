'use client'

import { Plus } from 'lucide-react'
import { parseAsBoolean, parseAsInteger, useQueryStates } from 'nuqs'
import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { Badge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { ExampleButton } from '@/components/ui/example-button'
import { Segmented } from '@/components/ui/form'
import { RecordTable } from '@/components/ui/record-list'
import { Empty, LoadedPage } from '@/components/ui/states'
import { nameColumn, numberColumn, Pager, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { WithCode } from '@/components/ui/with-code'
import { formatDate, formatMs } from '@/lib/core/format'
import type { ListedCampaign } from '@/lib/decisions/answers'
import { NewCampaignForm } from './campaign-forms'
import { LedgerTransfer } from './ledger-transfer'
import { TitleLink } from './marks'

const PAGE_SIZE = 25
const QUERY = { page: parseAsInteger.withDefault(1), archived: parseAsBoolean.withDefault(false) }

const COLUMNS: Column<ListedCampaign>[] = [
  nameColumn(
    'Campaign',
    ({ id, name, example }) => (
      <>
        <TitleLink href={`/campaigns/${id}`}>{name}</TitleLink> {example && <Badge>example</Badge>}
      </>
    ),
    'max-w-md truncate',
  ),
  numberColumn('Baseline', ({ baselineMs }) => formatMs(baselineMs)),
  numberColumn('Now', ({ nowMs }) => formatMs(nowMs), 'font-medium'),
  numberColumn('Target', ({ targetMs }) => formatMs(targetMs)),
  numberColumn('Levers', ({ leverCount }) => leverCount),
  wideColumn('Next', ({ next, example }) => !example && <WithCode text={next.sentence} />, 'text-muted'),
  textColumn('Started', ({ at }) => formatDate(at), 'text-muted'),
]

export function CampaignsList(): ReactNode {
  const [{ page, archived }, setQuery] = useQueryStates(QUERY)
  const list = useApi(
    'GET /api/campaigns',
    { page, archived, pageSize: PAGE_SIZE },
    { live: 'campaigns', keepPrevious: true },
  )
  const trigger = (
    <Button icon={Plus} variant="primary">
      New campaign
    </Button>
  )
  const actions = (
    <>
      {(archived || Boolean(list.data?.archivedCount)) && (
        <Segmented
          label="Which campaigns"
          value={archived ? 'Archived' : 'Current'}
          options={['Current', 'Archived']}
          onChange={(which) => void setQuery({ archived: which === 'Archived', page: 1 })}
        />
      )}
      <LedgerTransfer />
      <Dialog title="New campaign" trigger={trigger}>
        <NewCampaignForm />
      </Dialog>
    </>
  )
  return (
    <LoadedPage
      title="Campaigns"
      about="A campaign is the to-do list for speeding up one program: each lever with its price, and what its bench found."
      actions={actions}
      query={list}
    >
      {({ campaigns, total, archivedCount }) =>
        total === 0 && (archived || archivedCount > 0) ? (
          <Empty title={archived ? 'No campaign is archived' : 'Every campaign is archived'} />
        ) : total === 0 ? (
          <Empty title="No campaigns yet" action={<ExampleButton name="engine-campaign" />}>
            Start one here from the time that your program takes today, or choose “Make a lever” on a finding of any
            run.
          </Empty>
        ) : (
          <>
            <RecordTable label="Campaigns" rows={campaigns} columns={COLUMNS} />

            {total > PAGE_SIZE && (
              <Pager page={page} pageSize={PAGE_SIZE} total={total} onPage={(next) => void setQuery({ page: next })} />
            )}
          </>
        )
      }
    </LoadedPage>
  )
}
