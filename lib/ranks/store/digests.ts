import * as z from 'zod'
import { isRecord } from '@/lib/core/collections'
import { KeptReport } from '@/lib/operators/store/kept'
import type { Digest } from '@/lib/profile/hooks'
import type { Profile } from '@/lib/profile/profile'
import { RANKS_VERSION, type FileDigest } from '../digest'

/** Its version vouches for its shape: checking each of a million numbers would take longer than using them. */
const digestSchema = z.custom<FileDigest>((value) => isRecord(value) && Array.isArray(value.ranks))

const loadDigester = async (): Promise<(profile: Profile) => FileDigest> =>
  (await import('../capture/digest-file')).digestFile

export const keptDigests = new KeptReport('rank', RANKS_VERSION, digestSchema, loadDigester)

/** Digests a rank while its spans are in memory, so that its job never needs all ranks' spans at once. */
export async function digestImport(profile: Profile): Promise<Digest | undefined> {
  if (profile.type !== 'spans') return undefined
  const digest = (await loadDigester())(profile)
  return { store: (runId) => keptDigests.put({ runId, skipRounds: 0 }, digest) }
}
