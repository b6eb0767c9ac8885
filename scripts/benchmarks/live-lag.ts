import { setTimeout as sleep } from 'node:timers/promises'
import { parseEvents } from '@/lib/platform/jobs/protocol'
import { cancelJob, followJob } from '@/lib/platform/jobs/queue'
import { Journal } from '@/lib/platform/jobs/runner/journal'
import { ledger } from '@/lib/platform/ledger/client'
import { cliJson } from '@/lib/testing/run-cli'
import type { TestServer } from '@/lib/testing/start-server'

const WATCH_MS = 8000
/** Left out at each end: viewers are still connecting, or have left. */
const MARGIN_MS = 1000

/** As a run's page does, it asks for the fit again on each change. Gives when it first saw each round. */
async function watch(server: TestServer, runId: string, end: number): Promise<Map<number, number>> {
  const seenAt = new Map<number, number>()
  const { body } = await server.fetch('/api/live')
  for await (const message of body as unknown as AsyncIterable<Uint8Array>) {
    if (!Buffer.from(message).includes(`run:${runId}`)) continue
    const fit = (await (await server.fetch(`/api/runs/${runId}/fit`)).json()) as { rounds: { count: number } }
    while (seenAt.size < fit.rounds.count) seenAt.set(seenAt.size + 1, Date.now())
    if (Date.now() > end) break
  }
  return seenAt
}

/** For each round and viewer, from the round's entry in the runner's journal until the viewer holds it. */
export async function liveLags(server: TestServer, viewers: number): Promise<{ lagsMs: number[]; missed: number }> {
  const fit = ['fit', '--synthetic', '300kx50', '--rounds', '100000', '--threads', '1', '--detach']
  const { runId, jobId } = await cliJson<{ runId: string; jobId: string }>(fit)
  try {
    while ((await ledger().round.count({ where: { runId } })) === 0) await sleep(50)
    const [start, end] = [Date.now(), Date.now() + WATCH_MS]
    const views = await Promise.all(Array.from({ length: viewers }, () => watch(server, runId, end)))
    const lags: number[] = []
    for await (const lines of new Journal(jobId).follow(() => false)) {
      for (const { type, round, at } of parseEvents(lines)) {
        if (type !== 'fit-round' || at < start + MARGIN_MS || at > end - MARGIN_MS) continue
        lags.push(...views.map((view) => (view.get(round as number) ?? NaN) - at))
      }
    }
    return { lagsMs: lags.filter(Number.isFinite), missed: lags.filter(Number.isNaN).length }
  } finally {
    await followJob((await cancelJob(jobId)).id)
  }
}
