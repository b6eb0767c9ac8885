import { join } from 'node:path'
import { InputError } from '@/lib/core/errors'
import { LastUsed } from '@/lib/core/last-used'
import { homeFolder } from '@/lib/core/paths'
import { stored } from '@/lib/core/stored'
import { ledger } from '@/lib/platform/ledger/client'
import { getRun } from '@/lib/platform/ledger/runs'
import { exportTrace } from '../export-trace'
import { HealthLog } from '../health'
import { lapTotalsOf, summarySchema, type ImportSummary, type Profile } from '../profile'
import { spanChunkSchema } from '../span-schemas'
import type { SpanChunk, SpanTable } from '../span-table'
import { SpanTableBuilder } from '../span-table-builder'
import { totalsAsSpans } from '../totals-as-spans'
import { readSpans } from './span-file'

const CHUNKS_PER_QUERY = 200
const storedChunk = stored("a run's spans", spanChunkSchema)
export const storedSummary = stored("an import's summary", summarySchema)

export const spanFilePath = (runId: string): string => join(homeFolder('spans'), `${runId}.spans`)

/** By run. All that was derived from the spans stays with them. Clear it before making another table. */
export const lastSpans = new LastUsed<SpanTable>()

async function importedSpans(runId: string): Promise<SpanTable> {
  const held = lastSpans.get(runId)
  if (held) return held
  lastSpans.clear()
  return lastSpans.set(runId, await readSpans(spanFilePath(runId)))
}

export async function appendSpanChunk(runId: string, chunk: SpanChunk): Promise<void> {
  await ledger().spanChunk.create({
    data: { runId, json: JSON.stringify(storedChunk.write(chunk)) },
    select: { id: true },
  })
}

/** What an imported run holds besides its spans. Null for a run of the engine. */
export async function loadImport(runId: string): Promise<ImportSummary | null> {
  const row = await ledger().import.findUnique({ where: { runId } })
  return row && { ...storedSummary.read(row.summary), spanCount: row.spanCount, roundMs: row.roundMs ?? undefined }
}

/** A whole run. One that is still going, or that crashed, has the spans that ended so far. */
export async function loadProfile(runId: string): Promise<Profile> {
  const imported = await loadImport(runId)
  if (imported) {
    const { format, pod: machine, health, ladder, results, lapTotals, recording, roundMs } = imported
    const common = { format, machine, health, recording, roundMs }
    if (ladder) return { ...common, type: 'ladder', ladder }
    if (results) return { ...common, type: 'results', results, untimed: imported.untimed }
    if (lapTotals) return { ...common, type: 'totals', lapTotals }
    return { ...common, type: 'spans', spans: await importedSpans(runId) }
  }
  const { pod } = await getRun(runId)
  const facts = { host: pod?.hostname ?? undefined, cpu: pod?.cpu ?? undefined, gpus: pod?.gpu ? [pod.gpu] : undefined }
  return { type: 'spans', format: 'runner', machine: facts, health: [], spans: await joinChunks(runId) }
}

export async function loadSpans(runId: string): Promise<SpanTable> {
  const profile = await loadProfile(runId)
  if (profile.type !== 'spans') throw new InputError(`Run ${runId} holds totals or results, but no spans.`)
  return profile.spans
}

async function joinChunks(runId: string): Promise<SpanTable> {
  const builder = new SpanTableBuilder()
  for (let after = -1; ;) {
    const where = { runId, id: { gt: after } }
    const rows = await ledger().spanChunk.findMany({ where, orderBy: { id: 'asc' }, take: CHUNKS_PER_QUERY })
    for (const row of rows) builder.append(storedChunk.read(JSON.parse(row.json)))
    if (rows.length < CHUNKS_PER_QUERY) return builder.seal()
    after = rows[rows.length - 1].id
  }
}

/** Changes whenever a run gains spans, so that what was derived from them can be kept until then. */
export async function spansVersion(runId: string): Promise<number> {
  const last = await ledger().spanChunk.findFirst({ where: { runId }, orderBy: { id: 'desc' }, select: { id: true } })
  return last?.id ?? 0
}

/** A run as a Chrome trace, in pieces of text. */
export async function traceOfRun(runId: string, window?: [number, number]): Promise<Iterable<string>> {
  const profile = await loadProfile(runId)
  const lapTotals = lapTotalsOf(profile)
  const table = profile.type === 'spans' ? profile.spans : lapTotals && totalsAsSpans(lapTotals)
  if (!table) throw new InputError(`Run ${runId} holds benchmark results, which have no timeline.`)
  const health = new HealthLog()
  health.inherit(profile.health)
  if ((await getRun(runId)).status !== 'done') health.note('truncated')
  return exportTrace(table, profile.machine, window, health.list())
}
