import { useRouter } from 'next/navigation'
import { useQueryState } from 'nuqs'
import { useEffect, type ReactNode } from 'react'
import { callApi } from '@/components/api/client'
import { useApi } from '@/components/api/hooks'
import { DataPicker, requestedData } from '@/components/engine/data-picker'
import { SchemaFields, SETTING_FIELDS, valuesOf } from '@/components/engine/setting-fields'
import { JobProgress } from '@/components/jobs/job-progress'
import { LaunchForm } from '@/components/jobs/launch-form'
import { NeedsGpu } from '@/components/jobs/needs-gpu'
import type { PodChoice } from '@/components/jobs/pod-picker'
import { Checkbox } from '@/components/ui/form'
import { Panel } from '@/components/ui/page'
import { asSwitch, useFields, type FieldTexts } from '@/components/ui/use-fields'
import { isActive } from '@/lib/core/status'

const FIELDS = SETTING_FIELDS.filter(({ name }) =>
  ['objective', 'grower', 'rounds', 'depth', 'bins', 'threads'].includes(name),
)

/** One action for the engine's whole model. It opens the model as soon as the job has made it. */
export function MeasureForm(): ReactNode {
  const router = useRouter()
  const fields = useFields<FieldTexts>('model/measure', { source: 'synthetic', cell: '1M x 100', rounds: '10' })
  const { texts, bind } = fields
  const sweep = Boolean(texts.sweep)
  const [jobId, setJobId] = useQueryState('job')
  async function launch(where: PodChoice): Promise<void> {
    const request = { data: requestedData(texts), settings: valuesOf(FIELDS, texts), sweep, ...where }
    const { jobId, jobIds } = await callApi('POST /api/models/measured', request)
    if (jobIds.length > 1) router.push('/models')
    else await setJobId(jobId)
  }
  const job = useApi('GET /api/jobs/{id}', { id: jobId ?? '' }, { live: `job:${jobId}`, enabled: jobId !== null })
  const isBusy = job.isLoading || (job.data !== undefined && isActive(job.data.status))
  const modelId = useApi(
    'GET /api/models/measured',
    { jobId: jobId ?? '' },
    { live: 'models', enabled: jobId !== null },
  ).data?.id
  useEffect(() => {
    if (modelId) router.replace(`/models/${modelId}`)
  }, [modelId, router])

  return (
    <LaunchForm action="Measure" fields={fields} launch={launch} canFanOut={sweep} disabled={isBusy} stays>
      <p className="text-muted">
        Times the copies between CPU and GPU, then trains boosted trees on each and on both, and derives the whole model
        from that. Without a GPU it measures the CPU side alone.
      </p>
      <Panel title="Data">
        <DataPicker fields={fields} />
      </Panel>
      <Panel title="Training">
        <SchemaFields schema={FIELDS} fields={fields} />
      </Panel>
      <NeedsGpu where={{ pod: texts.pod || undefined }} what="Running all 64 placements" unless={sweep}>
        <Checkbox label="Then run all 64 placements, to test the model" {...asSwitch(bind('sweep'))} />
      </NeedsGpu>
      {jobId && <JobProgress jobId={jobId} />}
    </LaunchForm>
  )
}
