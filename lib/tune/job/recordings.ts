// Sends a recording to the ledger, and prices the fixes on it.
import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { entryOf, groupBy, largest } from '@/lib/core/collections'
import type { JobContext } from '@/lib/platform/jobs/job-kind'
import { readInput, withInput } from '@/lib/profile/read-profile'
import type { Recording } from '@/lib/profile/recording'
import { capturesOf, sendCapture } from '@/lib/record/job/captures'
import type { HookedRun } from '@/lib/record/job/hooked-run'
import { GRAPH_IDS, priceOffers, type OffersAfter } from '../offers'
import type { Offer, TuneEvent, TuneSpec } from '../spec'

/** Ranks run one program, so a few show what there is to gain. */
const MOST_RANKS = 8

export interface Priced {
  capture: number
  recording: Recording
  offersAfter: OffersAfter
}

export class Recordings {
  private readonly sets: string[] = []

  constructor(
    private readonly spec: TuneSpec,
    private readonly context: JobContext,
  ) {}

  has(fixes: string[]): boolean {
    return this.sets.includes(fixes.join())
  }

  /** A fix has the price of the rank that gains most by it, since the others wait for that one. */
  async read(run: HookedRun, fixes: string[], isPriced = true, measuredMs?: number): Promise<Priced> {
    const capture = this.sets.push(fixes.join()) - 1
    const ranks: OffersAfter[] = []
    let recording: Recording | undefined
    for await (const { rank, text } of capturesOf(run, this.spec)) {
      if (recording && (rank >= MOST_RANKS || !isPriced)) break
      if (!recording) await sendCapture(Readable.from(text), capture, this.context)
      const path = join(run.folder, 'capture.json')
      await writeFile(path, text)
      const profile = await withInput(path, {}, (input) => readInput(input, {}))
      await rm(path)
      recording ??= profile.recording
      if (isPriced) ranks.push(priceOffers(profile, fixes, measuredMs))
    }
    if (!recording) throw new Error('The capture holds no recording.')
    const isEager = isPriced && fixes.some((id) => GRAPH_IDS.includes(id))
    this.context.emit<TuneEvent>({ type: 'recorded', capture, fixes, roundMs: recording.roundMs, isEager })
    const known = new Map<string, Offer[]>()
    const bestOfRanks: OffersAfter = (after) => {
      const offers = ranks.flatMap((offersAfter) => offersAfter(after))
      return [...groupBy(offers, ({ id }) => id).values()].flatMap(
        (alike) => largest(alike, ({ savedMs }) => savedMs) ?? [],
      )
    }
    return { capture, recording, offersAfter: (after) => entryOf(known, after.join(), () => bestOfRanks(after)) }
  }
}
