import type { Explanation } from '@/lib/explain/explanation'
import { Pricer } from '@/lib/explain/replay/pricer'
import type { ReplayOptions } from '@/lib/explain/replay/unprofiled'
import { hooked } from '@/lib/platform/installed'
import type { Profile } from '@/lib/profile/profile'
import { loadProfile } from '@/lib/profile/store/spans'
import type { RanksPricer } from './hooks'
import { inWords, parseScales, price } from './price'
import { longestWork, priceList } from './price-list'
import type { Price, PriceListRow } from './price-schema'
import { parseScale } from './scale'

async function ranksPricerOf(
  runId: string,
  { skipRounds = 0, roundMs }: ReplayOptions,
): Promise<RanksPricer | undefined> {
  const [hook] = await hooked('ranksPricer')
  return hook?.({ runId, skipRounds, roundMs })
}

export async function priceRun(runId: string, texts: string[], options: ReplayOptions = {}): Promise<Price> {
  const scales = parseScales(texts)
  const ranks = await ranksPricerOf(runId, options)
  return ranks ? inWords(await ranks.estimate(scales), scales) : price(await loadProfile(runId), texts, options)
}

/** In a job, each row is priced on every rank. */
export async function priceListOfRun(
  runId: string,
  profile: Profile,
  explanation: Explanation,
  options: ReplayOptions,
): Promise<PriceListRow[]> {
  const ranks = await ranksPricerOf(runId, options)
  if (!ranks || profile.type !== 'spans') return priceList(profile, explanation, options.roundMs)
  const rows = longestWork(profile, explanation, new Pricer(profile, options), ranks.rankCount)
  const savings = await ranks.savedMs(rows.map(({ scale }) => parseScale(scale)))
  return rows.map((row, at) => ({ ...row, savedMs: savings[at] })).sort((a, b) => b.savedMs - a.savedMs)
}
