// Keeps a backup and an export that this version wrote, for every later one to open: tsx scripts/make-stored-fixture.ts
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { saveUpload } from '@/lib/engine/store/uploads'
import { closeLedger } from '@/lib/platform/ledger/client'
import { importFile } from '@/lib/profile/store/imports'
import { dataParallel, writeRanks } from '@/lib/ranks/testing/jobs'
import { historyProject } from '@/lib/testing/history-project'
import { cliJson } from '@/lib/testing/run-cli'
import { readStoredFacts, STORED_FIXTURES } from '@/lib/testing/stored-facts'
import packageJson from '@/package.json' with { type: 'json' }
import { enterScratchHome } from './benchmarks/harness'

const folder = join(STORED_FIXTURES, packageJson.version)
const home = enterScratchHome()
process.env.LAPBOOK_AUTHOR = 'Lapbook'
process.env.LAPBOOK_DIST ??= 'scripts/from-source'
mkdirSync(folder, { recursive: true })

for (const name of ['recorded', 'tune', 'h100-fit', 'placement', 'task-graphs', 'benches', 'engine-campaign'])
  await cliJson(['examples', 'open', name])
await importFile('examples/planted/level-loop.json.gz')
mkdirSync(join(home, 'ranks'))
await cliJson(['import', ...writeRanks(join(home, 'ranks'), dataParallel())])
const project = historyProject(join(home, 'project'), [100, 100, 130])
await cliJson(['history', 'c0..c2', '--workload', 'train'], { cwd: project.folder })
const table = join(home, 'table.csv')
writeFileSync(table, 'x,y\n1,2\n')
await saveUpload('table.csv', table)
await cliJson(['decisions', 'add', 'Keep a fixture', '--status=adopted', '--text=Stored data must open.'])

await cliJson(['backup', join(folder, 'backup.tar.gz'), '--overwrite'])
const { campaigns, ...others } = await readStoredFacts()
const campaign = Object.keys(campaigns).find((id) => String(campaigns[id]).includes('XGBoost'))
const exported = await cliJson<object>(['ledger', 'export', join(folder, 'export.tar.gz'), `--campaign=${campaign}`])
const facts = { ledger: { campaigns, ...others }, exported: { ...exported, path: undefined } }
writeFileSync(join(folder, 'facts.json'), `${JSON.stringify(facts, null, 2)}\n`)
await closeLedger()
