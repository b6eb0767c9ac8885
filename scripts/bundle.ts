// Bundles the three programs into a folder at the package's top: tsx scripts/bundle.ts [FOLDER] [runner]
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build, type BuildOptions, type BuildResult } from 'esbuild'
import { packageRoot } from '@/lib/paths'
import { writeIndexes } from './indexes'

const [folder = 'dist', only] = process.argv.slice(2)
const outdir = resolve(packageRoot(), folder)

const shared = {
  absWorkingDir: packageRoot(),
  outdir,
  outExtension: { '.js': '.mjs' },
  bundle: true,
  write: false,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  // Bundled CommonJS packages still require Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
} satisfies BuildOptions

writeIndexes()
// The runner is one file with no outside package, so that it can be copied to a bare pod.
const builds: Promise<BuildResult<{ write: false }>>[] = [
  build({ ...shared, entryPoints: { runner: 'lib/runner/main.ts' } }),
]
if (only !== 'runner') {
  const entryPoints = { cli: 'lib/cli/main.ts', supervisor: 'lib/supervisor/main.ts' }
  builds.push(build({ ...shared, entryPoints, splitting: true, external: ['better-sqlite3', 'next'] }))
}
const outputs = (await Promise.all(builds)).flatMap((result) => result.outputFiles)

mkdirSync(outdir, { recursive: true })
if (only !== 'runner') for (const file of readdirSync(outdir)) if (file.endsWith('.mjs')) rmSync(join(outdir, file))
for (const { path, contents } of outputs) writeFileSync(path, contents)
