import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { importLedger } from '@/lib/decisions/store/export-files'
import { restoreBackup } from '@/lib/platform/ledger/backup/restore'
import { ledger } from '@/lib/platform/ledger/client'
import { scratchHome } from './scratch-home'
import { readStoredFacts, STORED_FIXTURES } from './stored-facts'

describe.each(readdirSync(STORED_FIXTURES))('what version %s stored', (version) => {
  const fixture = (name) => join(STORED_FIXTURES, version, name)
  const facts = JSON.parse(readFileSync(fixture('facts.json'), 'utf8'))
  scratchHome()

  test('opens from its export', async () => {
    await importLedger(fixture('export.tar.gz'))
    const { campaigns, decisions, benches } = await readStoredFacts()
    expect(facts.ledger).toMatchObject({ campaigns, decisions, benches })
    expect(Object.keys(campaigns)).toHaveLength(facts.exported.campaigns)
    expect(Object.keys(decisions)).toHaveLength(facts.exported.decisions)
    expect(await ledger().lever.count()).toBe(facts.exported.levers)
  })

  test('opens, whole, from its database', async () => {
    await restoreBackup(fixture('backup.tar.gz'))
    expect(await readStoredFacts()).toEqual(facts.ledger)
  })
})
