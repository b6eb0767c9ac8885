import type { ReactNode } from 'react'
import { useApi } from '@/components/api/hooks'
import type { ApiOutput } from '@/components/api/types'
import { DataPicker, SYNTHETIC_TEXTS } from '@/components/engine/data-picker'
import { SchemaFields } from '@/components/engine/setting-fields'
import { LaunchForm } from '@/components/jobs/launch-form'
import type { PodChoice } from '@/components/jobs/pod-picker'
import { Checkbox, CodeField, FieldRow, Segmented, SelectField } from '@/components/ui/form'
import { Panel } from '@/components/ui/page'
import { Empty, Failed, Loading } from '@/components/ui/states'
import { asSwitch, useFields, type Bind, type FieldTexts } from '@/components/ui/use-fields'
import { ENGINE_METRICS } from '@/lib/bench/engine'
import type { RequestedBench } from '@/lib/bench/operations/request'
import { metricName } from '@/lib/bench/wording'
import { LIMIT_FIELDS, requestOf } from './bench-draft'

type Workloads = ApiOutput<'GET /api/workloads'>['workloads']

const KINDS = [
  { value: 'workload', label: 'Two git revisions' },
  { value: 'engine', label: 'Two settings of the booster' },
] as const

function WorkloadArms({ bind, workloads }: { bind: Bind; workloads: Workloads }): ReactNode {
  const chosen = workloads.find(({ name }) => name === bind('workload').value)
  if (workloads.length === 0) {
    return (
      <Empty title="No workload is named">
        This page runs only what the project names. Add a workload with its `build` and `run` commands to
        `lapbook.yaml`, in the folder that `lapbook serve` started in.
      </Empty>
    )
  }
  return (
    <FieldRow>
      <SelectField
        label="Workload"
        hint={chosen && (chosen.description ?? `measured by ${metricName(chosen.metric)}`)}
        {...bind('workload')}
        options={workloads.map(({ name }) => name)}
      >
        {!chosen && <option value="">Choose one</option>}
      </SelectField>
      <CodeField
        label="Before"
        hint="a branch, tag or commit"
        placeholder="HEAD"
        fills={['before']}
        {...bind('beforeRevision')}
      />
      <CodeField
        label="After"
        hint="the same; empty for the files as they are now"
        placeholder="the working tree"
        disabled={Boolean(bind('aa').value)}
        fills={['after']}
        {...bind('afterRevision')}
      />
    </FieldRow>
  )
}

function EngineArms({ bind }: { bind: Bind }): ReactNode {
  return (
    <FieldRow>
      <CodeField
        label="Settings of both"
        hint="any settings of a fit, as in `rounds=50,depth=6`"
        {...bind('settings')}
      />
      <CodeField label="Before" hint="its own settings; `bin=host` puts that step on the CPU" {...bind('before')} />
      <CodeField
        label="After"
        hint="as in `bin=device` or `threads=8`"
        disabled={Boolean(bind('aa').value)}
        {...bind('after')}
      />
      <SelectField
        label="Metric"
        hint="the whole fit, one part of it, or the whole process"
        {...bind('metric')}
        options={ENGINE_METRICS.map((name) => [name, metricName({ name })])}
      />
    </FieldRow>
  )
}

function GateFields({ bind, isEngine }: { bind: Bind; isEngine: boolean }): ReactNode {
  return (
    <FieldRow>
      <SelectField
        label="Identical output"
        hint={isEngine ? "the model's hash" : 'the output that the workload names'}
        {...bind('sameOutput')}
      >
        <option value="">{isEngine ? 'if the model should not change' : 'as the workload says'}</option>
        <option value="true">required</option>
        <option value="false">not required</option>
      </SelectField>
      <CodeField label="Equal numbers" hint="a printed number and its decimals, as in `loss=4`" {...bind('equal')} />
      <CodeField
        label="Minimum speed-up"
        hint="as in 1.1× or 10%, even at the worst end of the interval"
        {...bind('minSpeedup')}
      />
      <CodeField
        label="Ceilings"
        hint="the most that a lap may take after, as in `forward=80 ms`"
        {...bind('ceilingsMs')}
      />
    </FieldRow>
  )
}

export interface BenchFormProps {
  draftName: string
  /** Launches the bench. What it throws is shown. */
  onSubmit: (request: RequestedBench & PodChoice) => Promise<unknown>
  initial?: FieldTexts
  /** It must compare two things, so there is no A/A. */
  needsChange?: boolean
}

export function BenchForm({ draftName, onSubmit, initial, needsChange }: BenchFormProps): ReactNode {
  const project = useApi('GET /api/workloads', {})
  const workloads = project.data?.workloads ?? []
  const workload = workloads.at(0)?.name
  const usual = { ...SYNTHETIC_TEXTS, kind: workload ? 'workload' : 'engine', workload, metric: ENGINE_METRICS[0] }
  const fields = useFields<FieldTexts>(draftName, { ...usual, ...initial })
  const { texts, bind } = fields
  const isEngine = texts.kind === 'engine'
  if (project.isPending) return <Loading />

  return (
    <LaunchForm
      action="Start the bench"
      fields={fields}
      launch={({ pod }) => onSubmit({ ...requestOf(texts), pod })}
      nameLabel="Name of the bench"
      disabled={!isEngine && !texts.workload}
    >
      <Failed error={project.error} retry={() => void project.refetch()} />
      <Panel title="What to compare">
        <div className="flex flex-col gap-3.5">
          <Segmented
            label="What to compare"
            value={bind('kind').value}
            options={KINDS}
            onChange={bind('kind').onValue}
          />
          {isEngine && <DataPicker fields={fields} />}
          {isEngine ? <EngineArms bind={bind} /> : <WorkloadArms bind={bind} workloads={workloads} />}
          {!needsChange && (
            <Checkbox
              label="A/A: run before against itself, to find the smallest change that this machine can detect"
              {...asSwitch(bind('aa'))}
            />
          )}
        </div>
      </Panel>
      <Panel title="When to stop" hint="fixed once it starts; an empty field keeps the workload's value or the default">
        <SchemaFields schema={LIMIT_FIELDS} fields={fields} />
      </Panel>
      <Panel title="Gates" hint="checks that after is still right; if one fails, the bench is invalid">
        <GateFields bind={bind} isEngine={isEngine} />
      </Panel>
    </LaunchForm>
  )
}
