'use client'

import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import { callApi } from '@/components/api/client'
import type { ApiOutput } from '@/components/api/types'
import { LaunchForm } from '@/components/jobs/launch-form'
import type { PodChoice } from '@/components/jobs/pod-picker'
import { ProgramChoice } from '@/components/record/program-choice'
import { chosenWorkload, WorkloadPanel } from '@/components/record/workload-panel'
import { Checkbox, SelectField } from '@/components/ui/form'
import { Conclusion, Page } from '@/components/ui/page'
import { asSwitch, filled, useFields } from '@/components/ui/use-fields'
import { plural } from '@/lib/core/format'

const BUDGETS = [2, 5, 10, 30].map((minutes): [string, string] => [String(minutes * 60), plural(minutes, 'minute')])

function WorkloadForm({ workloads }: ApiOutput<'GET /api/workloads'>): ReactNode {
  const router = useRouter()
  const fields = useFields('tunes/new', { workload: workloads[0].name, name: '', budgetS: '300', exact: '' })
  const { texts, bind } = fields
  const workload = chosenWorkload(workloads, texts.workload).name
  const launch = ({ pod }: PodChoice): Promise<void> =>
    callApi('POST /api/tunes', {
      workload,
      name: filled(texts.name),
      budgetS: Number(texts.budgetS),
      exact: texts.exact !== '',
      pod,
    }).then(({ id }) => router.push(`/tunes/${id}`))
  return (
    <LaunchForm action="Tune" fields={fields} launch={launch} nameLabel="Name of the tune">
      <WorkloadPanel
        workloads={workloads}
        field={bind('workload')}
        beside={<SelectField label="Time to spend" options={BUDGETS} {...bind('budgetS')} />}
      >
        <Checkbox label="Keep full precision: no TF32, bfloat16 or torch.compile" {...asSwitch(bind('exact'))} />
      </WorkloadPanel>
    </LaunchForm>
  )
}

export function NewTune(): ReactNode {
  return (
    <Page title="New tune" parent={{ href: '/tunes', label: 'Tunes' }}>
      <Conclusion>
        Lapbook tries the usual speed-ups on your PyTorch program, with no edit, and keeps those that make it faster
        while its loss holds.
      </Conclusion>
      <ProgramChoice
        command="lapbook tune -- python train.py"
        remark="It takes about five minutes, and shows under Tunes while it runs."
      >
        {(workloads) => <WorkloadForm workloads={workloads} />}
      </ProgramChoice>
    </Page>
  )
}
