'use client'

import { Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { FitActions } from '@/components/fit/fit-actions'
import { Badge, StatusBadge } from '@/components/ui/badge'
import { ButtonLink } from '@/components/ui/button'
import { PageHeader } from '@/components/ui/page'
import { LinkTabs } from '@/components/ui/tabs'
import { formatDate } from '@/lib/format'
import { isActive } from '@/lib/status'
import { DeleteRun } from './delete-run'
import { useRun } from './use-run'

const TABS = { Overview: '', Laps: '/laps', Timeline: '/timeline', Device: '/device', 'What-if': '/what-if' }

export function RunHeader({ runId, name }: { runId: string; name: string }): ReactNode {
  const { data: run } = useRun(runId)
  const tabs = Object.entries(TABS).map(([label, path]) => ({ label, href: `/runs/${runId}${path}` }))
  const meta = run && (
    <>
      <StatusBadge status={run.status} />
      {run.example && <Badge>example</Badge>}
      <code>{run.id}</code>
      <span>{formatDate(run.createdAt)}</span>
    </>
  )
  const actions = run && !isActive(run.status) && (
    <>
      {run.kind === 'fit' && <FitActions runId={runId} />}
      {run.status === 'done' && run.wallMs !== null && (
        <ButtonLink href={`/models/new?run=${runId}`}>
          <Workflow />
          Placement model
        </ButtonLink>
      )}
      <DeleteRun runId={runId} name={name} />
    </>
  )
  return (
    <PageHeader title={name} parent={{ href: '/runs', label: 'Runs' }} meta={meta} actions={actions}>
      <LinkTabs label="Views of this run" tabs={tabs} />
    </PageHeader>
  )
}
