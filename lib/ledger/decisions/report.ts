import { reportHtml } from '@/lib/decisions/export/report'
import { getCampaign } from './campaigns'
import { getDecision } from './decisions'

const distinct = <Item extends { id: string }>(items: Item[]): Item[] => [
  ...new Map(items.map((item) => [item.id, item])).values(),
]

export async function campaignReport(id: string): Promise<string> {
  const campaign = await getCampaign(id)
  const decisions = await Promise.all(campaign.decisions.map((decision) => getDecision(decision.id)))
  const evidence = [campaign, ...decisions].map((record) => record.evidence)
  return reportHtml({
    campaign,
    decisions,
    summaries: distinct(evidence.flatMap(({ summaries }) => summaries)),
    benches: distinct(evidence.flatMap(({ benches }) => benches)),
  })
}
