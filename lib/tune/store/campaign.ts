// Writes a tune into the ledger as it goes, as the campaign that a person would have kept.
import { rmSync } from 'node:fs'
import { storedBench } from '@/lib/bench/report'
import { idFrom } from '@/lib/core/ids'
import { tidy } from '@/lib/decisions/amounts'
import { pricingOfFix } from '@/lib/decisions/pricing'
import type { LeverEvent, LeverRecord, Stamp } from '@/lib/decisions/records'
import { keepEvidence } from '@/lib/decisions/store/evidence'
import { addCampaigns, addLevers, readLevers } from '@/lib/decisions/store/rows'
import type { Job } from '@/lib/platform/jobs/job'
import { announce } from '@/lib/platform/ledger/changes'
import { ledger } from '@/lib/platform/ledger/client'
import { updateRun } from '@/lib/platform/ledger/runs'
import { importFile } from '@/lib/profile/store/imports'
import { pathOf } from '@/lib/record/store/captures'
import { eventsOf, type Numbered } from '../findings'
import { idsOf } from '../ids'
import { benchOf, criterionAt, labelOf } from '../judge'
import { nameOf, storedSpec, type Trial, type TuneEventOf } from '../spec'
import { eventsOfTune, machineOf, runOfCapture } from './events'

export const oneLine = (text: string): string =>
  text
    .replace(/\p{Cc}/gu, ' ')
    .trim()
    .slice(0, 300) || 'Untitled'

/** Records are ordered by time, and several events may share a millisecond. */
export const stampAt = (at: number, seq: number): Stamp => ({
  author: 'lapbook tune',
  at: new Date(at + seq).toISOString(),
})

async function keepRecording(
  job: Job,
  { capture, fixes, roundMs, isEager }: TuneEventOf<'recorded'>,
  stamp: Stamp,
): Promise<void> {
  const { name, program } = storedSpec.read(job.spec)
  const { id, example, podId } = job
  const described = `${name}, ${fixes.length > 0 ? 'with ' : ''}${labelOf(fixes)}${isEager ? ' (graphs off, to show the operators)' : ''}`
  const [run] = (await importFile(pathOf(job, capture), { name: described, example, waitForPod: false })).runs
  await updateRun(run.id, { podId, jobId: id, jobPart: capture })
  rmSync(pathOf(job, capture))
  if (capture > 0) return
  const changes = {
    name: oneLine(`Tune of ${name}`),
    notes: `Times are those of one step of:\n\n    ${oneLine(program.script)}`,
  }
  const versions = [{ id: idFrom('v', id), ...stamp, changes }]
  const campaign = {
    id: idsOf(id).campaign,
    baselineMs: tidy(roundMs),
    baselineRun: null,
    rounds: 1,
    ...stamp,
    versions,
  }
  await addCampaigns({ fresh: [campaign], example })
}

async function register(
  job: Job,
  { lever, offer, capture, roundMs }: TuneEventOf<'lever'>,
  stamp: Stamp,
): Promise<void> {
  const [ids, runId] = [idsOf(job.id), (await runOfCapture(job, capture)) ?? '']
  await keepEvidence(runId)
  const record: LeverRecord = {
    id: ids.lever(lever),
    campaignId: ids.campaign,
    title: oneLine(offer.title),
    notes: '',
    pricing: { ...pricingOfFix(offer, runId, 1), ...('source' in offer.settings && { method: 'typed' }) },
    criterion: criterionAt(roundMs, offer),
    replaces: null,
    ...stamp,
    events: [{ id: idFrom('e', ids.lever(lever)), kind: 'registration', ...stamp }],
  }
  await addLevers({ fresh: [record] })
}

async function addToLever(job: Job, lever: number, event: LeverEvent): Promise<void> {
  const [record] = await readLevers({ id: idsOf(job.id).lever(lever) })
  await addLevers({ grown: [{ ...record, events: [event] }] })
}

async function keepBench(
  job: Job,
  { trial, seq }: { trial: Trial; seq: number },
  title: string,
  { at }: Stamp,
  roundMs?: number,
): Promise<string> {
  const { name, program } = storedSpec.read(job.spec)
  const facts = { id: idsOf(job.id).bench(seq), name: `${name}: ${title}`, example: job.example, createdAt: at }
  const bench = benchOf(trial, roundMs, { ...facts, workload: program.script, pod: await machineOf(job) })
  await ledger().bench.create({
    data: { ...facts, podId: job.podId, verdict: bench.verdict, result: storedBench.write(bench) },
  })
  await announce('benches')
  return bench.id
}

export async function keepInCampaign(job: Job, event: Numbered, at: number): Promise<void> {
  const stamp = stampAt(at, event.seq)
  const id = idFrom('e', `${job.id} ${event.seq}`)
  if (event.type === 'recorded') await keepRecording(job, event, stamp)
  if (event.type === 'lever') await register(job, event, stamp)
  if (event.type === 'tried') {
    const lever = eventsOf(await eventsOfTune(job), 'lever').find((one) => one.lever === event.lever)
    const benchId = await keepBench(job, event, lever ? nameOf(lever.offer) : '', stamp, lever?.roundMs)
    await keepEvidence(benchId)
    await addToLever(job, event.lever, { id, kind: 'attempt', benchId, ...stamp })
  }
  if (event.type === 'confirmed')
    await keepBench(job, event, `${event.of === 'whole' ? 'all that is kept' : 'the exact fixes'}, afresh`, stamp)
  if (event.type === 'dropped')
    await addToLever(job, event.lever, {
      id,
      kind: 'override',
      ruling: { state: 'refuted', reason: event.reason },
      ...stamp,
    })
}
