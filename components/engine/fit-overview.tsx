import type { ReactNode } from 'react'
import { RunExplanation } from '@/components/explain/run-explanation'
import { EndingNotice, JobProgress } from '@/components/jobs/job-progress'
import { MachinePanel } from '@/components/jobs/machine-facts'
import { useRun } from '@/components/profile/runs/use-run'
import { ButtonLink } from '@/components/ui/button'
import { Loaded } from '@/components/ui/states'
import { isActive } from '@/lib/core/status'
import { FeatureImportancePanel } from './feature-importance'
import { FitCharts, FitModelPanel, FitSettingsPanel, FitStats } from './fit-results'
import { inFormWords } from './form-words'
import { useFit } from './use-fit'

export function FitOverview({ runId }: { runId: string }): ReactNode {
  const { data: run } = useRun(runId)
  const query = useFit(runId)
  if (!run) return null
  const isLive = isActive(run.status)
  return (
    <>
      {(isLive || run.status === 'interrupted') && run.jobId ? (
        <JobProgress jobId={run.jobId} reword={inFormWords} />
      ) : (
        <EndingNotice
          status={run.status}
          error={run.error && inFormWords(run.error)}
          action={<ButtonLink href={`/fit?like=${runId}`}>Correct it</ButtonLink>}
        />
      )}
      <Loaded query={query}>
        {(fit) => (
          <>
            <RunExplanation runId={runId} live={isLive}>
              {(isLive || fit.rounds.count > 0) && <FitStats runId={runId} fit={fit} />}
              <FitCharts fit={fit} />
            </RunExplanation>
            <FeatureImportancePanel importance={fit.report?.importance} />
            <div className="grid gap-4 lg:grid-cols-2">
              <FitModelPanel fit={fit} />
              <MachinePanel pod={run.pod} />
            </div>
            <FitSettingsPanel fit={fit} />
          </>
        )}
      </Loaded>
    </>
  )
}
