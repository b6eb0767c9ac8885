import { readBenchBriefs } from '@/lib/bench/store/cited'
import { checkValue } from '@/lib/core/documents/issues'
import { InputError, NotFoundError } from '@/lib/core/errors'
import { inField } from '@/lib/core/faults'
import { newId } from '@/lib/core/ids'
import { ledger, transact } from '@/lib/platform/ledger/client'
import type { LeverPage, Quote } from '../answers'
import { whySameArms } from '../attempt'
import { campaignFields } from '../campaign'
import { parseCriterion } from '../criterion'
import { viewLever } from '../lever'
import { citedByLever, leverRecordSchema, type LeverEvent, type LeverRecord, type Stamp } from '../records'
import type { NewLever, Override } from '../requests'
import { annotated, reprices, revisedRequest } from '../revision'
import { createCampaign, getCampaignRecord, getOwnCampaign } from './campaigns'
import { decisionsCiting } from './decision-list'
import { keepEvidence, readEvidence } from './evidence'
import { addLevers, readLevers } from './rows'
import { stamp } from './stamp'

async function getLeverRecord(id: string): Promise<LeverRecord> {
  const [record] = await readLevers({ id })
  if (!record) throw new NotFoundError(`No lever has the id ${id}.`)
  return record
}

export async function getLever(id: string): Promise<LeverPage> {
  const record = await getLeverRecord(id)
  const campaign = await getCampaignRecord(record.campaignId)
  const { baselineMs, rounds, example } = campaign
  const lever = viewLever(record, await readBenchBriefs(citedByLever(record)), campaign)
  const successor = lever.registered ? null : await ledger().lever.findFirst({ where: { replaces: id } })
  return {
    ...lever,
    campaign: { id: campaign.id, name: campaignFields(campaign).name, baselineMs, rounds, example },
    replacedBy: successor?.id ?? null,
    evidence: await readEvidence(record.pricing.sources),
    decisions: await decisionsCiting([id]),
  }
}

async function getOwnLever(id: string): Promise<LeverPage> {
  const lever = await getLever(id)
  await getOwnCampaign(lever.campaignId)
  if (lever.replacedBy) throw new InputError(`Lever ${id} is a draft that ${lever.replacedBy} replaced.`)
  return lever
}

async function getDraft(id: string): Promise<LeverPage> {
  const lever = await getOwnLever(id)
  if (lever.registered)
    throw new InputError(`Lever ${id} is registered, so its price and kill criterion are frozen. Make a new lever.`)
  return lever
}

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'id' | 'author' | 'at'> : never

async function addEvent(id: string, event: Unstamped<LeverEvent>, author: string | undefined): Promise<LeverPage> {
  const record = await getLeverRecord(id)
  await addLevers({ grown: [{ ...record, events: [{ id: newId('e'), ...stamp(author, record.events), ...event }] }] })
  return getLever(id)
}

/** Freezes the price and the kill criterion. A price that the criterion rules out kills the lever there and then. */
export async function registerLever(id: string, author?: string): Promise<LeverPage> {
  return transact(async () => {
    const { pricing, criterion, why } = await getDraft(id)
    if (pricing.unpriceable) throw new InputError(`Lever ${id} is unpriceable. ${why}`)
    if (!pricing.price) throw new InputError('A lever needs a price before it is registered.')
    if (Object.keys(criterion).length === 0)
      throw new InputError('A lever needs a kill criterion before it is registered.')
    return addEvent(id, { kind: 'registration' }, author)
  })
}

async function draftLever(request: NewLever): Promise<Omit<LeverRecord, 'campaignId'> & Pick<Quote, 'campaign'>> {
  const { title, kill, notes, replaces, author, register, ...asked } = request
  const earlier = replaces ? await getDraft(replaces) : undefined
  const { quoteLever } = await import('./quotes')
  const quoted = await quoteLever(earlier ? revisedRequest(earlier, asked) : asked)
  const named = title ?? earlier?.title ?? quoted.title
  if (!named) throw new InputError('Give the lever a title.')
  return {
    id: newId('l'),
    campaign: quoted.campaign,
    title: named,
    notes: notes ?? earlier?.notes ?? '',
    pricing: earlier && !reprices(asked) ? annotated(earlier.pricing, asked) : quoted.pricing,
    criterion: kill ? inField('kill', () => parseCriterion(kill, quoted.baselineMs)) : (earlier?.criterion ?? {}),
    replaces: replaces ?? null,
    ...stamp(author),
    events: [],
  }
}

/** Prices a lever and stores it. An unpriceable one is stored as that, even if it was to be registered. */
export async function createLever(request: NewLever): Promise<LeverPage> {
  // Replaying a large trace takes seconds, so it is done before the write lock is taken.
  const { campaign, ...draft } = await draftLever(request)
  const { author, register } = request
  return transact(async () => {
    if (draft.replaces) await getDraft(draft.replaces)
    const campaignId = typeof campaign === 'string' ? campaign : (await createCampaign({ ...campaign, author })).id
    for (const id of draft.pricing.sources) await keepEvidence(id)
    await addLevers({ fresh: [checkValue({ ...draft, campaignId }, leverRecordSchema, 'The lever')] })
    return register && !draft.pricing.unpriceable ? registerLever(draft.id, author) : getLever(draft.id)
  })
}

export async function getBenchableLever(id: string): Promise<LeverPage & { registered: Stamp }> {
  const lever = await getOwnLever(id)
  const { registered, state } = lever
  if (!registered) throw new InputError(`Lever ${id} is not registered. Its price and kill criterion are frozen first.`)
  if (state === 'killed' || state === 'withdrawn')
    throw new InputError(`Lever ${id} was ${state}. To bench it all the same, override it to registered.`)
  return { ...lever, registered }
}

/** Counts a bench, running or ended, as an attempt. It must have been queued after the lever was registered. */
export async function addAttempt(id: string, benchId: string, author?: string): Promise<LeverPage> {
  return transact(async () => {
    const { registered, attempts, criterion, campaignId } = await getBenchableLever(id)
    const { createdAt, design, gates, sameArms } = await (await import('@/lib/bench/store/benches')).getBench(benchId)
    if (attempts.some(({ bench }) => bench.id === benchId)) return getLever(id)
    if (Date.parse(createdAt) < Date.parse(registered.at)) {
      const times = `Bench ${benchId} was queued or packed at ${createdAt}, before the lever was registered at ${registered.at}`
      throw new InputError(`${times}, so it cannot judge it. Bench it again.`)
    }
    if (design.aa) throw new InputError('An A/A bench runs a program against itself, so it says nothing of a lever.')
    if (sameArms) throw new InputError(whySameArms(sameArms))
    if (criterion.failedGate && gates.length === 0)
      throw new InputError('A failed gate kills this lever, so its bench needs a gate, such as identical output.')
    const other = await ledger().leverEvent.findFirst({ where: { benchId, lever: { campaignId } } })
    if (other)
      throw new InputError(`Bench ${benchId} judges lever ${other.leverId} already, and its saving counts once.`)
    await keepEvidence(benchId)
    return addEvent(id, { kind: 'attempt', benchId }, author)
  })
}

export async function overrideLever(id: string, { state, reason, author }: Override): Promise<LeverPage> {
  return transact(async () => {
    const lever = await getOwnLever(id)
    if (!lever.registered && state !== 'withdrawn')
      throw new InputError(`Lever ${id} is not registered, so it has no verdict to override. It can be withdrawn.`)
    if (lever.state === state) throw new InputError(`Lever ${id} is ${state} already.`)
    return addEvent(id, { kind: 'override', ruling: { state, reason } }, author)
  })
}
