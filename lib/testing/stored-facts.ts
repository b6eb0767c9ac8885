import { readFileSync } from 'node:fs'
import { getBench } from '@/lib/bench/store/benches'
import { getDecision } from '@/lib/decisions/store/decisions'
import { uploadPath } from '@/lib/engine/store/uploads'
import { getHistory } from '@/lib/history/store/histories'
import { getModel } from '@/lib/placement/store/models'
import { ledger } from '@/lib/platform/ledger/client'
import { loadProfile } from '@/lib/profile/store/spans'
import type { Tune } from '@/lib/tune/report'
import { cliJson } from './run-cli'

/** One folder for each version: its backup, its export, and the facts that it read from them. */
export const STORED_FIXTURES = 'prisma/fixtures'

type Facts = Record<string, unknown>

async function factsOf<Row extends { id: string }>(rows: Promise<Row[]>, read: (row: Row) => unknown): Promise<Facts> {
  const facts: Facts = {}
  for (const row of await rows) facts[row.id] = await read(row)
  return facts
}

/** Absent where there are none, as in the facts of a version that had no such record. */
const ifAny = (name: string, facts: Facts): Record<string, Facts> =>
  Object.keys(facts).length > 0 ? { [name]: facts } : {}

/** What users stored, read as the product reads it. Nothing here may depend on how the analysis is done. */
export async function readStoredFacts(): Promise<Record<string, Facts>> {
  return {
    runs: await factsOf(ledger().run.findMany(), async ({ id, name }) => {
      const profile = await loadProfile(id)
      return [name, profile.type === 'spans' ? profile.spans.length : null]
    }),
    uploads: await factsOf(ledger().upload.findMany(), (upload) => readFileSync(uploadPath(upload), 'utf8')),
    models: await factsOf(
      ledger().placementModel.findMany(),
      async ({ id }) => (await getModel(id)).model.nodes.length,
    ),
    graphs: await factsOf(ledger().taskGraph.findMany(), ({ name }) => name),
    benches: await factsOf(ledger().bench.findMany(), async ({ id }) => (await getBench(id)).verdict),
    campaigns: await factsOf(ledger().campaign.findMany(), async ({ id }) => {
      return (await cliJson<{ name: string }>(['campaigns', id])).name
    }),
    decisions: await factsOf(ledger().decision.findMany(), async ({ id }) => (await getDecision(id)).title),
    ...ifAny(
      'tunes',
      await factsOf(
        ledger().job.findMany({ where: { kind: 'tune' } }),
        async ({ id }) => (await cliJson<Tune>(['tunes', id])).kept,
      ),
    ),
    ...ifAny(
      'histories',
      await factsOf(ledger().history.findMany(), async ({ id }) =>
        (await getHistory(id)).changes.map(({ commit }) => commit),
      ),
    ),
  }
}
