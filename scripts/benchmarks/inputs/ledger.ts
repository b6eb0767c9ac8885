import { randomLcg } from 'd3'
import { emptyBundle, type Bundle } from '@/lib/decisions/export/bundle'
import { DECISION_STATUSES, type Stamp } from '@/lib/decisions/records'
import { ledger } from '@/lib/platform/ledger/client'
import { scriptedBench } from '@/lib/testing/scripted-bench'

const TOPICS = 'the kernel copy stream pinned buffer histogram launch memory staging gradient wait upload fuse'.split(
  ' ',
)
const random = randomLcg(6)

/** As in real text, a word's frequency falls with its rank, so the first few are in nearly every decision. */
function words(count: number): string {
  const ranks = Array.from({ length: count }, () => Math.floor(20_000 ** random()) - 1)
  return ranks.map((rank) => TOPICS[rank] ?? `w${rank.toString(36)}`).join(' ')
}

const stamp = (second: number): Stamp => ({ author: 'benchmark', at: new Date(second * 1000).toISOString() })

/** A ledger of this many decisions, with a lever and its bench for every 5 and a campaign for every 50. */
export function ledgerBundle(decisions: number): Bundle {
  const [levers, campaigns] = [decisions / 5, decisions / 50].map(Math.ceil)
  const bundle = emptyBundle()
  for (let index = 0; index < campaigns; index++) {
    const versions = [{ id: `vc${index}`, ...stamp(index), changes: { name: words(4), targetMs: 500 } }]
    bundle.campaigns.push({
      id: `c${index}`,
      baselineMs: 1000,
      baselineRun: null,
      rounds: 1,
      ...stamp(index),
      versions,
    })
  }
  for (let index = 0; index < levers; index++) {
    const bench = scriptedBench({ before: 1, after: 1 - random() / 20, pairs: 12 })
    const price = { lowMs: 20, savedMs: 30, highMs: 40 }
    bundle.benches.push(bench)
    bundle.levers.push({
      id: `l${index}`,
      campaignId: `c${index % campaigns}`,
      title: words(6),
      notes: words(30),
      pricing: {
        price,
        method: 'typed',
        arithmetic: words(20),
        sources: [],
        lap: null,
        changes: [],
        unpriceable: null,
      },
      criterion: { measuredUnderMs: 20 },
      replaces: null,
      ...stamp(index),
      events: [
        { id: `er${index}`, kind: 'registration', ...stamp(index) },
        { id: `ea${index}`, kind: 'attempt', ...stamp(index + 1), benchId: bench.id },
      ],
    })
  }
  for (let number = 1; number <= decisions; number++) {
    const status = DECISION_STATUSES[number % DECISION_STATUSES.length]
    const changes = { title: words(8), status, text: words(250), rejected: [words(20)], reopen: words(15) }
    const links = number < levers ? [`l${number}`] : []
    const versions = [{ id: `vd${number}`, basedOn: null, ...stamp(number), reason: '', changes, links }]
    bundle.decisions.push({ id: `d${number}`, number, ...stamp(number), versions })
  }
  return bundle
}

export async function addRuns(count: number): Promise<void> {
  const data = Array.from({ length: count }, (_, index) => ({
    id: `r${index}`,
    kind: 'kineto',
    name: words(4),
    wallMs: random() * 5000,
    createdAt: new Date(index * 60_000),
  }))
  await ledger().run.createMany({ data })
}

/** One campaign with this many open levers. */
export function campaignBundle(id: string, levers: number): Bundle {
  const {
    campaigns: [campaign],
    levers: [first],
  } = ledgerBundle(1)
  const drafts = Array.from({ length: levers }, (_, index) => ({
    ...first,
    id: `${id}${index}`,
    campaignId: id,
    title: words(6),
    events: [],
  }))
  const versions = campaign.versions.map((version) => ({ ...version, id: `v${id}` }))
  return { ...emptyBundle(), campaigns: [{ ...campaign, id, versions }], levers: drafts }
}
