'use client'

import { useQueryState } from 'nuqs'
import type { ReactNode } from 'react'
import { useApi, useApiMutation } from '@/components/api/hooks'
import type { ApiOutput } from '@/components/api/types'
import { Badge } from '@/components/ui/badge'
import { Button, ButtonLink } from '@/components/ui/button'
import { Facts } from '@/components/ui/facts'
import { Link } from '@/components/ui/link'
import { Conclusion } from '@/components/ui/page'
import { Failed, Loaded, LoadedPage } from '@/components/ui/states'
import { nameColumn, numberColumn, TablePanel, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { formatCount } from '@/lib/core/format'
import { podsConclusion, podState } from '@/lib/machines/wording'
import { JobsPanel } from './jobs-panel'
import { MachinesTable } from './machines-table'
import { SpreadPanel } from './spread-panel'

type Pod = ApiOutput<'GET /api/pods'>['pods'][number]

const WAYS = {
  'Over SSH': 'lapbook pod add h100 --ssh me@host',
  'On Slurm': 'lapbook pod add cluster --ssh login --partition gpu --gpus 1 --time 30',
  Offline: "lapbook pack 'fit --synthetic 16Mx100' probe",
}

function HowToAdd(): ReactNode {
  const facts = Object.fromEntries(
    Object.entries(WAYS).map(([way, command]) => [way, <code key={way}>{command}</code>]),
  )
  return (
    <div className="border-t p-3.5">
      <Facts facts={facts} />
    </div>
  )
}

function PodsPanel({ pods, chosen }: { pods: Pod[]; chosen?: string }): ReactNode {
  const check = useApiMutation('POST /api/pods/{id}/check')
  const columns: Column<Pod>[] = [
    nameColumn('Pod', ({ name, origin }) => (
      <span className="flex items-center gap-2">
        <Link href={`/pods?pod=${name}`} title="Show only this pod">
          {name}
        </Link>
        {origin === 'project' && <Badge>project file</Badge>}
      </span>
    )),
    textColumn('State', (pod) =>
      pod.contact?.state === 'down' ? (
        <Badge tone="bad">{podState(pod)}</Badge>
      ) : (
        <span className="text-muted">{podState(pod)}</span>
      ),
    ),
    wideColumn('Reached by', ({ way, contact }) => (
      <>
        <p className="truncate text-muted">{way}</p>
        {contact?.why && <p className="pb-1 text-xs whitespace-normal text-bad wrap-anywhere">{contact.why}</p>}
      </>
    )),
    numberColumn('Running', ({ running }) => formatCount(running)),
    numberColumn('Queued', ({ queued }) => formatCount(queued)),
    textColumn(<span className="sr-only">Actions</span>, ({ name }) => (
      <Button
        small
        aria-label={`Check ${name}`}
        title="See whether it answers, and measure its GPU's copy speed"
        disabled={check.isPending}
        onClick={() => check.mutate({ id: name })}
      >
        Check
      </Button>
    )),
  ]
  return (
    <>
      <Failed error={check.error} />
      <TablePanel
        isList
        title="Where jobs run"
        hint="pods are added from the shell or in lapbook.yaml, never from here"
        label="Pods"
        rows={pods}
        rowKey={({ name }) => name}
        columns={columns}
        isSelected={({ name }) => name === chosen}
      >
        {pods.length === 1 && <HowToAdd />}
      </TablePanel>
    </>
  )
}

export function PodsPage(): ReactNode {
  const chosen = useQueryState('pod')[0] ?? undefined
  const podsQuery = useApi('GET /api/pods', {}, { live: ['pods', 'jobs', 'queue'] })
  const machinesQuery = useApi('GET /api/machines', {}, { live: ['pods', 'jobs'] })
  const pods = podsQuery.data?.pods ?? []
  return (
    <LoadedPage
      title="Machines"
      about="Recordings, benches and fits run on a pod. Here are the pods, their jobs, and the machines behind them."
      actions={chosen && <ButtonLink href="/pods">Show all pods</ButtonLink>}
      query={machinesQuery}
    >
      {({ machines, spreads }) => {
        const shown = machines.filter(({ targets }) => !chosen || targets.includes(chosen))
        const comparedCount = spreads.reduce((count, { machineIds }) => count + machineIds.length, 0)
        return (
          <>
            <Conclusion>{podsConclusion(pods, machines, comparedCount)}</Conclusion>
            {spreads.map((spread) => (
              <SpreadPanel key={spread.gpu} spread={spread} machines={machines} />
            ))}
            {podsQuery.data?.fault && (
              <p role="alert" className="text-bad">
                {podsQuery.data.fault}
              </p>
            )}
            <Loaded query={podsQuery}>{() => <PodsPanel pods={pods} chosen={chosen} />}</Loaded>
            <JobsPanel show="queue" pod={chosen} />
            {shown.length > 0 && <MachinesTable machines={shown} />}
            <JobsPanel show="history" pod={chosen} />
          </>
        )
      }}
    </LoadedPage>
  )
}
