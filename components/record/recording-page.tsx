'use client'

import { use, type ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import { JobProgress } from '@/components/jobs/job-progress'
import { ButtonLink } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Conclusion, Panel } from '@/components/ui/page'
import { LoadedPage, Notice } from '@/components/ui/states'
import { describePace } from '@/lib/record/wording'
import { RecordingFacts } from './recording-facts'

export function RecordingPage({ params }: { params: Promise<{ id: string }> }): ReactNode {
  const { id } = use(params)
  const query = useApi('GET /api/recordings/{id}', { id }, { live: `job:${id}` })
  const runId = query.data?.runId
  return (
    <LoadedPage
      title={query.data?.name ?? 'Recording'}
      parent={{ href: '/record', label: 'Record' }}
      actions={
        runId && (
          <ButtonLink variant="primary" href={`/runs/${runId}`}>
            See what to change
          </ButtonLink>
        )
      }
      query={query}
    >
      {({ name, command, recording, remarks, runId, runIds }) => (
        <>
          {recording && <Conclusion>{describePace(recording)}</Conclusion>}
          {command !== name && <code className="text-muted wrap-anywhere">{command}</code>}
          <JobProgress jobId={id} />
          {remarks.map((remark) => (
            <Notice key={remark} tone="warn">
              {remark}
            </Notice>
          ))}
          {recording && <RecordingFacts recording={recording} />}
          {runIds.length > 1 && (
            <Panel title="Ranks">
              <div className="flex flex-wrap gap-x-4">
                <Link href={`/runs/${runId}/ranks`}>Who holds the job up</Link>
                {runIds.map((one, rank) => (
                  <Link key={one} href={`/runs/${one}`}>
                    Rank {rank}
                  </Link>
                ))}
              </div>
            </Panel>
          )}
        </>
      )}
    </LoadedPage>
  )
}
