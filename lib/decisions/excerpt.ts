import { rowsOfPage, type Paging } from '@/lib/core/paging'
import type { CampaignExcerpt, CampaignPage } from './answers'
import { foldSteps } from './waterfall'

/** As much of a campaign as a page draws, however many levers it has. */
export function excerptOf(campaign: CampaignPage, query: Paging & { search: string }): CampaignExcerpt {
  const { levers, steps } = campaign
  const wanted = query.search.trim().toLowerCase()
  const found = levers.filter(({ title, state }) => state === wanted || title.toLowerCase().includes(wanted))
  const page = Math.min(query.page, Math.ceil(found.length / query.pageSize) || 1)
  const { skip, take } = rowsOfPage({ ...query, page })
  return {
    ...campaign,
    steps: foldSteps(steps),
    levers: found.slice(skip, skip + take),
    leverCount: levers.length,
    foundCount: found.length,
    page,
  }
}
