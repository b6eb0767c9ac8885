'use client'

import { Archive, ArchiveRestore, ArrowRight, Download } from 'lucide-react'
import { useParams } from 'next/navigation'
import { useState, type ReactNode } from 'react'
import { apiUrl } from '@/components/api/client'
import { useApi, useApiMutation } from '@/components/api/hooks'
import { Badge } from '@/components/ui/badge'
import { Button, ButtonLink } from '@/components/ui/button'
import { Input } from '@/components/ui/form'
import { FormDialog } from '@/components/ui/form-dialog'
import { Conclusion, Panel, Prose } from '@/components/ui/page'
import { Failed, LoadedPage } from '@/components/ui/states'
import { Pager } from '@/components/ui/table'
import type { CampaignExcerpt as Campaign } from '@/lib/decisions/answers'
import { describeChanges, type NextStep } from '@/lib/decisions/campaign'
import { signature } from '@/lib/decisions/records'
import { useAuthor } from './author'
import { AmendCampaignForm } from './campaign-forms'
import { DecisionsPanel, EvidencePanel } from './evidence'
import { ExportButton } from './ledger-transfer'
import { LeverStep } from './lever-actions'
import { MarkdownPanel } from './markdown'
import { leverHref } from './marks'
import { PriceList } from './price-list'
import { QuickLever } from './quick-lever'
import { Waterfall } from './waterfall'

function linkOf({ action, leverId }: NextStep, runId?: string | null): { href: string; label: string } | undefined {
  if (action === 'find') return runId ? { href: `/runs/${runId}/what-if`, label: 'See what to speed up' } : undefined
  if (!leverId) return undefined
  if (action === 'decide') return { href: `/decisions/new?lever=${leverId}`, label: 'Write it' }
  if (action === 'bench') return { href: `${leverHref(leverId)}/bench`, label: 'Set up its bench' }
  return { href: leverHref(leverId), label: 'Open the lever' }
}

function Next({ campaign: { next, latest, baselineRun, evidence } }: { campaign: Campaign }): ReactNode {
  const link = linkOf(next, evidence.summaries.find(({ id }) => id === (latest?.run ?? baselineRun))?.localId)
  return (
    <section
      aria-label="Next step"
      className="flex flex-wrap items-center gap-x-3 gap-y-1.5 rounded-lg border border-accent/30 bg-accent/5 px-3.5 py-2"
    >
      <span className="font-semibold text-accent">Next</span>
      <Prose className="min-w-0 flex-1 basis-60 wrap-anywhere" text={next.sentence} />
      {link && (
        <ButtonLink variant="primary" href={link.href}>
          {link.label}
          <ArrowRight />
        </ButtonLink>
      )}
    </section>
  )
}

const PAGE_SIZE = 50
/** The server answers a page past the end with the last. */
const LAST_PAGE = 1e6

interface LeverQuery {
  search: string
  page: number
}

interface BodyProps {
  campaign: Campaign
  search: string
  onQuery: (query: LeverQuery) => void
}

function LeverSearch({ campaign: { page, foundCount }, search, onQuery }: BodyProps): ReactNode {
  return (
    <div className="flex flex-wrap items-center justify-between gap-2 border-b px-3.5 py-2">
      <Input
        type="search"
        aria-label="Search levers"
        placeholder="Part of a title, or a state"
        className="w-64"
        maxLength={200}
        value={search}
        onValue={(typed) => onQuery({ search: typed, page: 1 })}
      />
      <Pager page={page} pageSize={PAGE_SIZE} total={foundCount} onPage={(next) => onQuery({ search, page: next })} />
    </div>
  )
}

function Body({ campaign, search, onQuery }: BodyProps): ReactNode {
  const { id, example, conclusion, notes, steps, targetMs, levers, decisions, evidence, versions, rounds } = campaign
  const unit = rounds > 1 ? 'times are for one round' : undefined
  const csv = (
    <ButtonLink small download href={apiUrl('GET /api/campaigns/{id}/csv', { id })}>
      CSV
    </ButtonLink>
  )
  return (
    <>
      <Conclusion>{conclusion}</Conclusion>
      {!example && !campaign.archived && <Next campaign={campaign} />}
      <Panel title="From the baseline to now" hint={unit}>
        <Waterfall steps={steps} targetMs={targetMs} />
      </Panel>
      <Panel
        title="Levers"
        hint={`each idea's price is the time that it should save${unit ? `; ${unit}` : ''}`}
        actions={csv}
        flush
      >
        {campaign.leverCount > PAGE_SIZE && <LeverSearch campaign={campaign} search={search} onQuery={onQuery} />}
        {levers.length > 0 && (
          <PriceList levers={levers} action={example ? undefined : (lever) => <LeverStep lever={lever} small />} />
        )}
        {!example && <QuickLever campaign={id} onAdded={() => onQuery({ search: '', page: LAST_PAGE })} />}
      </Panel>
      <DecisionsPanel decisions={decisions} />
      <MarkdownPanel title="Notes" text={notes} />
      <EvidencePanel evidence={evidence} />
      {versions.length > 1 && (
        <Panel title="Changes to this campaign">
          <ol className="flex flex-col gap-1">
            {versions.map((version) => (
              <li key={version.id} className="wrap-anywhere">
                <span className="text-muted">{signature(version)}:</span> {describeChanges(version.changes)}
              </li>
            ))}
          </ol>
        </Panel>
      )}
    </>
  )
}

export function CampaignPage(): ReactNode {
  const { id } = useParams<{ id: string }>()
  const [shown, setShown] = useState<LeverQuery>({ search: '', page: 1 })
  const query = useApi(
    'GET /api/campaigns/{id}/excerpt',
    { id, ...shown, pageSize: PAGE_SIZE },
    { live: ['campaigns', 'benches'], keepPrevious: true },
  )
  const campaign = query.data
  const author = useAuthor()
  const amend = useApiMutation('POST /api/campaigns/{id}/amendments')
  const actions = campaign && (
    <>
      {!campaign.example && (
        <FormDialog label="Edit" title="Edit the campaign">
          {(close) => <AmendCampaignForm campaign={campaign} onDone={close} />}
        </FormDialog>
      )}
      {!campaign.example && (
        <Button
          icon={campaign.archived ? ArchiveRestore : Archive}
          title="An archived campaign leaves the list, and all its records stay"
          disabled={amend.isPending}
          onClick={() => amend.mutate({ id, archived: !campaign.archived, author })}
        >
          {campaign.archived ? 'Unarchive' : 'Archive'}
        </Button>
      )}
      <ButtonLink href={`/calibration?campaign=${id}`}>Price accuracy</ButtonLink>
      <ExportButton campaign={id}>Export</ExportButton>
      <ButtonLink icon={Download} download href={apiUrl('GET /api/campaigns/{id}/report', { id })}>
        Report
      </ButtonLink>
    </>
  )
  return (
    <LoadedPage
      title={campaign?.name ?? 'Campaign'}
      parent={{ href: '/campaigns', label: 'Campaigns' }}
      meta={(campaign?.example || campaign?.archived) && <Badge>{campaign.example ? 'example' : 'archived'}</Badge>}
      actions={actions}
      query={query}
    >
      {(loaded) => (
        <>
          <Failed error={amend.error} />
          <Body campaign={loaded} search={shown.search} onQuery={setShown} />
        </>
      )}
    </LoadedPage>
  )
}
