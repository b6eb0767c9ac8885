'use client'

import { Plus } from 'lucide-react'
import { parseAsNativeArrayOf, parseAsString, useQueryState } from 'nuqs'
import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import type { ApiOutput } from '@/components/api/types'
import { inFormWords } from '@/components/engine/form-words'
import { JobProgress } from '@/components/jobs/job-progress'
import { ButtonLink } from '@/components/ui/button'
import { ExampleButton } from '@/components/ui/example-button'
import { Checkbox } from '@/components/ui/form'
import { Panel } from '@/components/ui/page'
import { Empty, Loaded, LoadedPage } from '@/components/ui/states'
import { formatDate } from '@/lib/core/format'
import { FrontierView } from './frontier-view'

function Ladders({ ladders }: ApiOutput<'GET /api/ladders'>): ReactNode {
  const [chosen, setChosen] = useQueryState('source', parseAsNativeArrayOf(parseAsString))
  const source = chosen.length > 0 ? chosen : ladders.slice(0, 1).map(({ id }) => id)
  const frontier = useApi(
    'GET /api/frontier',
    { source },
    { live: 'ladders', keepPrevious: true, enabled: source.length > 0 },
  )
  if (source.length === 0) {
    return (
      <Empty title="No ladders yet" action={<ExampleButton name="benches" stay />}>
        A ladder times each variant at several round counts, which splits its cost into a fixed part and a part for each
        round. Launch one, or import result rows with `variant`, `rounds` and `fit_s`.
      </Empty>
    )
  }
  const launched = ladders.filter(({ id, kind }) => kind === 'launched' && source.includes(id))
  return (
    <>
      {launched.map(({ id }) => (
        <JobProgress key={id} jobId={id} reword={inFormWords} />
      ))}
      <Loaded query={frontier}>{(report) => <FrontierView frontier={report} />}</Loaded>
      {ladders.length > 0 && (
        <Panel title="Ladders" hint="choose what to show">
          <ul className="grid gap-x-6 gap-y-1.5 xl:grid-cols-2">
            {ladders.map(({ id, name, kind, createdAt }) => (
              <li key={id} className="truncate">
                <Checkbox
                  checked={source.includes(id)}
                  onValue={(isOn) => void setChosen(isOn ? [...source, id] : source.filter((other) => other !== id))}
                  label={
                    <>
                      {name}
                      <span className="text-muted">
                        {kind} {formatDate(createdAt)}
                      </span>
                    </>
                  }
                />
              </li>
            ))}
          </ul>
        </Panel>
      )}
    </>
  )
}

export function FrontierPage(): ReactNode {
  const list = useApi('GET /api/ladders', {}, { live: ['jobs', 'runs'] })
  const launch = (
    <ButtonLink icon={Plus} href="/frontier/new" variant="primary">
      New ladder
    </ButtonLink>
  )
  return (
    <LoadedPage
      title="Cost curves"
      about="Time against boosting rounds: a ladder shows which settings are quickest for short and for long trainings."
      actions={launch}
      query={list}
    >
      {({ ladders }) => <Ladders ladders={ladders} />}
    </LoadedPage>
  )
}
