import { readBenchBriefs } from '@/lib/bench/store/cited'
import { groupBy } from '@/lib/core/collections'
import { quote } from '@/lib/core/documents/issues'
import { InputError, NotFoundError } from '@/lib/core/errors'
import { inField } from '@/lib/core/faults'
import { formatMs } from '@/lib/core/format'
import { newId } from '@/lib/core/ids'
import { rowsOfPage } from '@/lib/core/paging'
import { ledger, transact } from '@/lib/platform/ledger/client'
import { parseTime, tidy } from '../amounts'
import type { CampaignList, CampaignPage } from '../answers'
import type { Basis } from '../attempt'
import { calibrate, type Calibration } from '../calibration'
import { campaignFields, viewCampaign, type Campaign } from '../campaign'
import { changesFrom } from '../decision'
import { viewLever, type Lever } from '../lever'
import { byTime, citedByCampaign, citedByLever, type CampaignFields, type CampaignRecord } from '../records'
import type { CalibrationQuery, CampaignChange, CampaignQuery, NewCampaign } from '../requests'
import { decisionsCiting } from './decision-list'
import { keepEvidence, readEvidence } from './evidence'
import { campaignFieldSql } from './record-kinds'
import { addCampaigns, readCampaigns, readLevers, type Marked } from './rows'
import { stamp } from './stamp'

const LARGE_CAMPAIGN_LEVERS = 2000

const looksLikeId = (text: string): boolean => /^[a-z][\w-]+$/i.test(text)

export async function getCampaignRecord(id: string): Promise<Marked<CampaignRecord>> {
  const [record] = await readCampaigns({ where: { id } })
  if (!record) throw new NotFoundError(`No campaign has the id ${id}.`)
  return record
}

/** An example is removed whole, so nothing of the user's may go into one. */
export async function getOwnCampaign(id: string): Promise<CampaignRecord> {
  const { example, ...record } = await getCampaignRecord(id)
  if (example) throw new InputError(`Campaign ${id} is an example, which cannot be changed. Start one of your own.`)
  return record
}

async function timeOfRun(id: string, rounds: number): Promise<number> {
  const ms = await (await import('@/lib/explain/store')).realTimeOfRun(id)
  if (!ms) throw new InputError(`Run ${id} has no time of its own to measure from.`)
  return tidy(ms / rounds)
}

async function readFloor(text: string, { baselineMs, rounds }: Basis): Promise<CampaignFields['floor']> {
  if (!looksLikeId(text)) return { ms: parseTime(text, baselineMs), model: null }
  const { reportPlacements } = await import('@/lib/placement/report')
  const { getModel } = await import('@/lib/placement/store/models')
  const { best } = reportPlacements((await getModel(text)).model, 1)
  return { ms: tidy((best.totalS * 1000) / rounds), model: text }
}

function readTarget(text: string, { baselineMs }: Basis): number {
  const ms = parseTime(text, baselineMs)
  if (ms < baselineMs) return ms
  const advice = text.includes('%') ? ' A share is what is left of it: 70% means 30% less time.' : ''
  throw new InputError(`${quote(text)} is not below the baseline of ${formatMs(baselineMs)}.${advice}`)
}

/** An empty text clears its field. */
async function readFields(
  { name, notes, target, floor, latest, archived }: CampaignChange,
  basis: Basis,
): Promise<Partial<CampaignFields>> {
  const fields: Partial<CampaignFields> = { name, notes, archived }
  if (target !== undefined) fields.targetMs = target ? inField('target', () => readTarget(target, basis)) : null
  if (floor !== undefined) fields.floor = floor ? await inField('floor', () => readFloor(floor, basis)) : null
  if (latest !== undefined)
    fields.latest = latest ? { ms: await inField('latest', () => timeOfRun(latest, basis.rounds)), run: latest } : null
  return fields
}

async function withVersion(record: CampaignRecord, request: CampaignChange): Promise<CampaignRecord> {
  const wanted = await readFields(request, record)
  const changes = changesFrom(record.versions.length > 0 ? campaignFields(record) : {}, wanted)
  if (Object.keys(changes).length === 0) throw new InputError('That changes nothing in the campaign.')
  const next = { ...record, versions: [{ id: newId('v'), ...stamp(request.author, record.versions), changes }] }
  for (const id of citedByCampaign(next)) await keepEvidence(id)
  return next
}

export async function createCampaign({ baseline, rounds = 1, ...request }: NewCampaign): Promise<{ id: string }> {
  return transact(async () => {
    const baselineRun = looksLikeId(baseline) ? baseline : null
    const baselineMs = await inField('baseline', async () =>
      baselineRun ? timeOfRun(baselineRun, rounds) : parseTime(baseline),
    )
    const record = { id: newId('c'), baselineMs, baselineRun, rounds, ...stamp(request.author), versions: [] }
    await addCampaigns({ fresh: [await withVersion(record, request)] })
    return { id: record.id }
  })
}

export async function amendCampaign(id: string, request: CampaignChange): Promise<void> {
  await transact(async () => addCampaigns({ grown: [await withVersion(await getOwnCampaign(id), request)] }))
}

/** The levers of these campaigns, or only some of them, as their events leave them. */
export async function viewLevers(campaigns: CampaignRecord[], only?: string[]): Promise<Lever[]> {
  const records = await readLevers({ campaignId: { in: campaigns.map(({ id }) => id) }, id: only && { in: only } })
  const benches = await readBenchBriefs(records.flatMap(citedByLever))
  const byCampaign = groupBy(records, ({ campaignId }) => campaignId)
  return campaigns.flatMap((one) => (byCampaign.get(one.id) ?? []).map((record) => viewLever(record, benches, one)))
}

async function viewCampaigns(records: Marked<CampaignRecord>[]): Promise<Campaign[]> {
  const levers = await viewLevers(records)
  const cited = await ledger().$queryRaw<{ target: string }[]>`
    SELECT DISTINCT target FROM Citation WHERE target IN (SELECT value FROM json_each(${JSON.stringify(levers.map(({ id }) => id))}))`
  const decided = new Set(cited.map(({ target }) => target))
  const byCampaign = groupBy(levers, ({ campaignId }) => campaignId)
  const { summaries } = await readEvidence(records.flatMap(({ baselineRun }) => baselineRun ?? []))
  const baselines = new Map(summaries.map((summary) => [summary.id, summary]))
  return records.map((record) =>
    viewCampaign(record, byCampaign.get(record.id) ?? [], decided, baselines.get(record.baselineRun ?? '')),
  )
}

/** Whether viewing it takes a tenth of a second. */
export async function isLargeCampaign(campaignId: string): Promise<boolean> {
  return (await ledger().lever.count({ where: { campaignId } })) > LARGE_CAMPAIGN_LEVERS
}

export async function getCampaign(id: string): Promise<CampaignPage> {
  const [campaign] = await viewCampaigns([await getCampaignRecord(id)])
  const sources = campaign.levers.flatMap(({ pricing, attempts }) => [
    ...pricing.sources,
    ...attempts.map(({ bench }) => bench.id),
  ])
  return {
    ...campaign,
    evidence: await readEvidence([...citedByCampaign(campaign), ...sources]),
    decisions: await decisionsCiting([id, ...campaign.levers.map((lever) => lever.id)]),
  }
}

export async function archivedCampaignIds(): Promise<string[]> {
  const sql = `SELECT id FROM Campaign WHERE ${campaignFieldSql('archived')}`
  return (await ledger().$queryRawUnsafe<{ id: string }[]>(sql)).map(({ id }) => id)
}

export async function listCampaigns({ archived, ...paging }: CampaignQuery): Promise<CampaignList> {
  const shelved = new Set(await archivedCampaignIds())
  const orderBy = [{ example: 'asc' } as const, { at: 'desc' } as const]
  const all = await ledger().campaign.findMany({ orderBy, select: { id: true } })
  const ids = all.map(({ id }) => id).filter((id) => shelved.has(id) === Boolean(archived))
  const { skip, take } = rowsOfPage(paging)
  const campaigns = await viewCampaigns(
    await readCampaigns({ where: { id: { in: ids.slice(skip, skip + take) } }, orderBy }),
  )
  return {
    campaigns: campaigns.map(({ levers, versions, steps, notes, ...rest }) => ({ ...rest, leverCount: levers.length })),
    total: ids.length,
    archivedCount: shelved.size,
  }
}

export async function getCalibration(query: CalibrationQuery): Promise<Calibration & { exampleCampaigns: number }> {
  const { campaign, examples } = query
  const records = campaign
    ? [await getCampaignRecord(campaign)]
    : await readCampaigns({ where: examples ? {} : { example: false } })
  const exampleCampaigns = await ledger().campaign.count({ where: { example: true } })
  return { ...calibrate(await viewCampaigns(records.sort(byTime).reverse())), exampleCampaigns }
}
