'use client'

import type { ReactNode } from 'react'
import { Badge, StatusBadge } from '@/components/ui/badge'
import { PageHeader } from '@/components/ui/page'
import { LinkTabs } from '@/components/ui/tabs'
import { formatDate } from '@/lib/format'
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
  return (
    <PageHeader title={name} parent={{ href: '/runs', label: 'Runs' }} meta={meta}>
      <LinkTabs label="Views of this run" tabs={tabs} />
    </PageHeader>
  )
}
