'use client'

import type { ReactNode } from 'react'
import { RunExplanation } from '@/components/explain/run-explanation'
import { FitCharts, FitModelPanel, FitSettingsPanel, FitStats } from '@/components/fit/fit-results'
import { useFit } from '@/components/fit/use-fit'
import { ImportedOverview } from '@/components/import/imported-overview'
import { PageBody, Panel } from '@/components/ui/page'
import { Loaded } from '@/components/ui/states'
import { isActive } from '@/lib/status'
import { EndingNotice, JobProgress } from './job-progress'
import { PodFacts } from './pod-facts'
import { type RunView, useRun } from './use-run'

function PodPanel({ run }: { run: RunView }): ReactNode {
  return (
    <Panel title="Pod">
      <PodFacts pod={run.pod} />
    </Panel>
  )
}

function FitOverview({ run }: { run: RunView }): ReactNode {
  const query = useFit(run.id)
  const isLive = isActive(run.status)
  return (
    <>
      {isLive && run.jobId ? <JobProgress jobId={run.jobId} /> : <EndingNotice status={run.status} error={run.error} />}
      <Loaded query={query}>
        {(fit) => (
          <>
            <RunExplanation runId={run.id} live={isLive}>
              {(isLive || fit.rounds.count > 0) && <FitStats runId={run.id} fit={fit} />}
              <FitCharts fit={fit} />
            </RunExplanation>
            <div className="grid gap-4 lg:grid-cols-2">
              <FitModelPanel fit={fit} />
              <PodPanel run={run} />
            </div>
            <FitSettingsPanel fit={fit} />
          </>
        )}
      </Loaded>
    </>
  )
}

function ImportOverview({ run }: { run: RunView }): ReactNode {
  return (
    <ImportedOverview runId={run.id}>
      <PodPanel run={run} />
    </ImportedOverview>
  )
}

export function RunOverview({ runId }: { runId: string }): ReactNode {
  const query = useRun(runId)
  return (
    <PageBody>
      <Loaded query={query}>
        {(run) => (run.kind === 'fit' ? <FitOverview run={run} /> : <ImportOverview run={run} />)}
      </Loaded>
    </PageBody>
  )
}
