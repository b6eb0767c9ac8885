import { useState, type ReactNode } from 'react'
import { useApi, useApiMutation } from '@/components/api/hooks'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Failed, Notice, Progress } from '@/components/ui/states'
import { formatCount } from '@/lib/core/format'
import { isActive, type Status } from '@/lib/core/status'

/** Why a job or a run stopped short; nothing for one that did not. */
export function EndingNotice({
  status,
  error,
  action,
}: {
  status: Status
  error: string | null
  action?: ReactNode
}): ReactNode {
  if (status === 'cancelled') return <Notice>Cancelled. What was measured until then is kept.</Notice>
  return (
    error && (
      <Notice tone={status === 'interrupted' ? 'warn' : 'bad'} action={action}>
        {error}
      </Notice>
    )
  )
}

interface JobProgressProps {
  jobId: string
  /** Puts its error in the words of the form that starts such jobs. */
  reword?: (error: string) => string
}

/** A job's progress with its Cancel button, and once it has ended, why it stopped short, with Resume if its pod may hold more. */
export function JobProgress({ jobId, reword = String }: JobProgressProps): ReactNode {
  const { data: job } = useApi('GET /api/jobs/{id}', { id: jobId }, { live: `job:${jobId}` })
  const cancel = useApiMutation('POST /api/jobs/{id}/cancel')
  const resume = useApiMutation('POST /api/jobs/{id}/resume')
  if (!job) return null
  if (!isActive(job.status)) {
    const action = job.canResume && (
      <Button disabled={resume.isPending} onClick={() => resume.mutate({ id: jobId })}>
        Resume on {job.target}
      </Button>
    )
    return (
      <>
        <EndingNotice status={job.status} error={job.error && reword(job.error)} action={action} />
        <Failed error={resume.error} />
      </>
    )
  }
  const { stepsDone, stepsTotal, activity, status, cancelRequested } = job
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border bg-panel px-3.5 py-2.5">
        <p className="min-w-44 first-letter:uppercase">
          {activity ?? (status === 'queued' ? 'starting' : 'running')}
          {!!stepsTotal && (
            <span className="ml-2 text-muted">
              {formatCount(stepsDone)} of {formatCount(stepsTotal)}
            </span>
          )}
        </p>
        <div className="min-w-16 flex-1">
          <Progress label="Progress" done={stepsDone ?? 0} total={stepsTotal ?? 1} />
        </div>
        <Button variant="danger" disabled={cancelRequested} onClick={() => cancel.mutate({ id: jobId })}>
          {cancelRequested ? 'Cancelling…' : 'Cancel'}
        </Button>
      </div>
      <Failed error={cancel.error} />
    </>
  )
}

interface LatestJobProps {
  jobId: string
  status: Status
  /** This page has just started one, which may have ended before it was seen to run. */
  isOwn: boolean
}

/** A record's latest job. One that failed before this visit is no fault of the record, and gets only a quiet line. */
export function LatestJob({ jobId, status, isOwn }: LatestJobProps): ReactNode {
  const [wasActive, setWasActive] = useState(false)
  if (isActive(status) && !wasActive) setWasActive(true)
  if (wasActive || isOwn) return <JobProgress jobId={jobId} />
  if (status !== 'failed' && status !== 'interrupted') return null
  return (
    <p className="text-xs text-muted">
      The last attempt to run this did not finish; <Link href="/pods">the history of jobs</Link> says why.
    </p>
  )
}
