'use client'

import { useQueryState } from 'nuqs'
import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import type { ApiOutput } from '@/components/api/types'
import { Page } from '@/components/ui/page'
import { Loaded, Notice } from '@/components/ui/states'
import { changedSettings } from '@/lib/engine/describe-fit'
import { dataTexts } from './data-picker'
import { FitForm, type EarlierFit } from './fit-form'
import { textsOf } from './setting-fields'

function earlierFit(runId: string, again: ApiOutput<'GET /api/runs/{id}/fit-request'>): EarlierFit {
  const { name, pod, data, dataName, settings, startedFrom, hasModel, error } = again
  const starts: EarlierFit['starts'] = []
  if (startedFrom) starts.push(['same', `${startedFrom}, as the earlier fit did`])
  if (hasModel) starts.push(['own', "the earlier fit's own model, to train it further"])
  const texts = { ...textsOf(changedSettings(settings)), ...(data && dataTexts(data)), tableName: dataName }
  return { runId, error, starts, texts: { ...texts, name, pod, start: startedFrom ? 'same' : '' } }
}

/** The form, filled in from an earlier run. */
function FitAgain({ runId }: { runId: string }): ReactNode {
  return (
    <Loaded query={useApi('GET /api/runs/{id}/fit-request', { id: runId })}>
      {(again) => (
        <>
          {!again.data && <Notice tone="warn">{`${again.dataName} is not here, so upload it again.`}</Notice>}
          <FitForm earlier={earlierFit(runId, again)} />
        </>
      )}
    </Loaded>
  )
}

export function NewFit(): ReactNode {
  const [like] = useQueryState('like')
  return (
    <Page
      title={like ? 'Fit again' : 'New fit'}
      parent={{ href: '/runs', label: 'Runs' }}
      about="A fit trains gradient-boosted trees on a table, as XGBoost does, and profiles the training. Each round adds a tree."
    >
      {like ? <FitAgain key={like} runId={like} /> : <FitForm />}
    </Page>
  )
}
