'use client'

import { useParams, useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import { callApi } from '@/components/api/client'
import { useApi, useApiMutation } from '@/components/api/hooks'
import type { ApiOutput } from '@/components/api/types'
import { BenchForm, type BenchFormProps } from '@/components/bench/bench-form'
import { ButtonLink } from '@/components/ui/button'
import { SelectField } from '@/components/ui/form'
import { Conclusion, Panel } from '@/components/ui/page'
import { Empty, LoadedPage, Loading } from '@/components/ui/states'
import { useFields } from '@/components/ui/use-fields'
import { formatDate } from '@/lib/core/format'
import { formatRange } from '@/lib/decisions/amounts'
import type { LeverPage as Lever } from '@/lib/decisions/answers'
import { describeCriterion } from '@/lib/decisions/criterion'
import { NODES } from '@/lib/engine/settings'
import { buildDag } from '@/lib/placement/dag'
import { currentSides, sidesById } from '@/lib/placement/sides'
import { useAuthor } from './author'
import { leverHref } from './marks'
import { SubmitForm } from './submit-form'

/** A move on a model of the engine is a bench of the engine, with the model's own data. */
function draftOfMove(
  moves: string[],
  { model, workload }: ApiOutput<'GET /api/models/{id}'>,
): BenchFormProps['initial'] {
  if (!workload) return undefined
  const dag = buildDag(model)
  const sides = sidesById(dag, currentSides(dag))
  const { rounds, depth, grower, objective, holdout } = workload.settings
  const shared = [
    ...Object.entries({ rounds, depth, grower, objective, holdout }),
    ...NODES.map((node) => [node, sides[node]]),
  ]
  const { data } = workload
  return {
    ...(data.type === 'synthetic' && { cell: [data.rows, data.columns].join(' x ') }),
    kind: 'engine',
    settings: shared.flatMap((pair) => (pair[1] ? pair.join('=') : [])).join(','),
    after: moves.join(','),
  }
}

function AttachBench({ lever, onDone }: { lever: Lever; onDone: () => void }): ReactNode {
  const listed = useApi('GET /api/benches', {}, { live: 'benches' }).data?.benches ?? []
  const benches = listed.filter(
    ({ id, createdAt, design }) =>
      lever.registered &&
      createdAt >= lever.registered.at &&
      !design.aa &&
      !lever.attempts.some(({ bench }) => bench.id === id),
  )
  const { texts, bind, draft } = useFields(`lever/${lever.id}/attempt`, { bench: benches.at(0)?.id ?? '' })
  const attach = useApiMutation('POST /api/levers/{id}/attempts', onDone)
  return (
    <Panel
      title="Or count a bench that has run"
      hint="it must have started after the lever was registered"
      className="max-w-6xl"
    >
      {benches.length === 0 ? (
        <p className="text-muted">None has yet. From an offline pod, drop the runner&apos;s event file on this page.</p>
      ) : (
        <SubmitForm
          action="Count it as an attempt"
          draft={draft}
          leaves
          onSubmit={(author) => attach.mutateAsync({ ...texts, id: lever.id, author })}
        >
          <SelectField
            label="Bench"
            {...bind('bench')}
            options={benches.map(({ id, name, createdAt }) => [id, `${name}, ${formatDate(createdAt)}`])}
          />
        </SubmitForm>
      )}
    </Panel>
  )
}

function Body({ lever }: { lever: Lever }): ReactNode {
  const { id, pricing, criterion, evidence } = lever
  const router = useRouter()
  const author = useAuthor()
  const modelId =
    pricing.method === 'placement' ? evidence.summaries.find(({ kind }) => kind === 'model')?.localId : undefined
  const model = useApi('GET /api/models/{id}', { id: modelId ?? '' }, { enabled: Boolean(modelId) })
  if (model.isLoading) return <Loading />
  if (!lever.registered) {
    return (
      <Empty title="Register the lever first" action={<ButtonLink href={leverHref(id)}>Open the lever</ButtonLink>}>
        Its price and kill criterion are fixed before any bench.
      </Empty>
    )
  }
  const showLever = (): void => router.push(leverHref(id))
  return (
    <>
      <Conclusion>{`Priced at ${formatRange(pricing.price)}. Kill criterion: ${describeCriterion(criterion)}.`}</Conclusion>
      <BenchForm
        needsChange
        draftName={`lever/${id}/bench`}
        initial={model.data && draftOfMove(pricing.changes, model.data)}
        onSubmit={(request) => callApi('POST /api/levers/{id}/bench', { ...request, id, author }).then(showLever)}
      />
      <AttachBench lever={lever} onDone={showLever} />
    </>
  )
}

export function LeverBench(): ReactNode {
  const { id } = useParams<{ id: string }>()
  const query = useApi('GET /api/levers/{id}', { id })
  return (
    <LoadedPage title="Bench it" parent={{ href: leverHref(id), label: query.data?.title ?? 'Lever' }} query={query}>
      {(lever) => <Body lever={lever} />}
    </LoadedPage>
  )
}
