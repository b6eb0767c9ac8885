import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '@/lib/paths'

/** Folders whose files are found by name, and what each index exports. */
const INDEXES = {
  'lib/cli/commands': 'commands',
  'lib/runner/jobs': 'jobs',
  'lib/ledger/handlers': 'handlers',
  'lib/server/endpoints': 'endpoints',
}

/** Writes each folder's table of lazy imports, which every bundler and the type checker can follow. */
export function writeIndexes(): void {
  for (const [folder, exportName] of Object.entries(INDEXES)) {
    const names = readdirSync(join(packageRoot(), folder)).flatMap((file) => /^([\w-]+)\.ts$/.exec(file)?.[1] ?? [])
    const entries = names.sort().map((name) => `  '${name}': () => import('./${name}'),\n`)
    const text = `// Written by scripts/indexes.ts.\nexport const ${exportName} = {\n${entries.join('')}}\n`
    const path = join(packageRoot(), folder, 'index.generated.ts')
    if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text)
  }
}
