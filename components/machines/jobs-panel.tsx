import { parseAsInteger, useQueryState } from 'nuqs'
import type { ReactNode } from 'react'
import { useApi, useApiMutation } from '@/components/api/hooks'
import type { ApiOutput } from '@/components/api/types'
import { Badge, StatusBadge } from '@/components/ui/badge'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Panel } from '@/components/ui/page'
import { Failed, Loaded } from '@/components/ui/states'
import { nameColumn, numberColumn, Pager, Table, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { formatCount, formatDate, formatMs, MISSING } from '@/lib/core/format'
import { isActive } from '@/lib/core/status'
import { jobState } from '@/lib/machines/wording'

type ListedJob = ApiOutput<'GET /api/jobs'>['jobs'][number]

const PAGE_SIZE = 25

function MaybeLink({ href, children }: { href?: string | null; children: string }): ReactNode {
  if (!href) return children
  return (
    <Link href={href} title={children}>
      {children}
    </Link>
  )
}

function JobState({ job }: { job: ListedJob }): ReactNode {
  const state = jobState(job)
  if (state === job.status) return <StatusBadge status={job.status} />
  return state === 'running' ? <StatusBadge status={state} /> : <Badge tone="warn">{state}</Badge>
}

function detailOf({ href, status, activity, stepsDone, stepsTotal, error, allocation }: ListedJob): string {
  const slurmId = allocation ? `Slurm job ${allocation.id}` : ''
  // The advice that follows a cause may name flags. A job's own page gives it in the words of its form.
  if (!isActive(status)) return (href ? error?.split(/(?<=\.) (?=[A-Z])/)[0] : error) ?? slurmId
  const steps = stepsTotal ? `, ${formatCount(stepsDone)} of ${formatCount(stepsTotal)}` : ''
  return activity ? activity + steps : slurmId
}

function durationOf({ startedAt, endedAt }: ListedJob): string {
  return startedAt && endedAt ? formatMs(new Date(endedAt).getTime() - new Date(startedAt).getTime()) : MISSING
}

const COLUMNS: Column<ListedJob>[] = [
  nameColumn(
    'Job',
    ({ name, href, podId }) => <MaybeLink href={href ?? (podId && `/pods/${podId}`)}>{name}</MaybeLink>,
    'max-w-56 truncate',
  ),
  textColumn('Kind', ({ kind }) => kind, 'text-muted'),
  textColumn(
    'Pod',
    ({ target, example }) => target ?? <span className="text-muted">{example ? 'example' : 'imported'}</span>,
  ),
  textColumn(
    'Machine',
    ({ podId, hostname }) => (podId ? <MaybeLink href={`/pods/${podId}`}>{hostname ?? podId}</MaybeLink> : MISSING),
    'max-w-32 truncate',
  ),
  textColumn('State', (job) => <JobState job={job} />),
  wideColumn('Detail', (job) => detailOf(job) && <span title={detailOf(job)}>{detailOf(job)}</span>, 'text-muted'),
]

interface JobsPanelProps {
  show: 'queue' | 'history'
  pod?: string
  machine?: string
  actions?: ReactNode
}

/** The queue shows only while it holds something. */
export function JobsPanel({ show, pod, machine, actions }: JobsPanelProps): ReactNode {
  const [page, setPage] = useQueryState(show, parseAsInteger.withDefault(1))
  const input = { show, pod, machine, page, pageSize: PAGE_SIZE }
  const query = useApi('GET /api/jobs', input, { live: ['jobs', 'queue'], keepPrevious: true })
  const cancel = useApiMutation('POST /api/jobs/{id}/cancel')
  const resume = useApiMutation('POST /api/jobs/{id}/resume')
  const total = query.data?.total ?? 0
  if (show === 'queue' && total === 0) return null

  function actionOf({ id, status, cancelRequested, canResume }: ListedJob): ReactNode {
    if (isActive(status)) {
      return (
        <Button small variant="danger" disabled={cancelRequested} onClick={() => cancel.mutate({ id })}>
          {cancelRequested ? 'Cancelling…' : 'Cancel'}
        </Button>
      )
    }
    return (
      canResume && (
        <Button small disabled={resume.isPending} onClick={() => resume.mutate({ id })}>
          Resume
        </Button>
      )
    )
  }
  const columns: Column<ListedJob>[] = [
    ...COLUMNS,
    ...(show === 'history' ? [{ header: 'Took', align: 'right', cell: durationOf } as const] : []),
    numberColumn('Queued', ({ createdAt }) => formatDate(createdAt), 'text-muted'),
    numberColumn(<span className="sr-only">Actions</span>, actionOf),
  ]
  const title = show === 'queue' ? 'Queue' : 'History'
  const pager = (total > PAGE_SIZE || page > 1) && (
    <Pager page={page} pageSize={PAGE_SIZE} total={total} onPage={(next) => void setPage(next)} />
  )
  return (
    <>
      <Failed error={cancel.error ?? resume.error} />
      <Panel
        title={title}
        hint={pod && `of ${pod}`}
        actions={
          <>
            {actions}
            {pager}
          </>
        }
        flush
      >
        <Loaded query={query}>
          {({ jobs }) =>
            total === 0 ? (
              <p className="p-3.5 text-muted">No job has ended here yet.</p>
            ) : (
              <Table isList label={title} rows={jobs} rowKey={({ id }) => id} columns={columns} />
            )
          }
        </Loaded>
      </Panel>
    </>
  )
}
