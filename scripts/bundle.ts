// Bundles the three programs into a folder at the package's top: tsx scripts/bundle.ts [FOLDER] [runner]
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build, type BuildOptions, type BuildResult, type Plugin } from 'esbuild'
import { packageRoot } from '@/lib/paths'
import { writeIndexes } from './indexes'

const [folder = 'dist', only] = process.argv.slice(2)
const outdir = resolve(packageRoot(), folder)

/** Lapbook speaks English, and zod's other languages are half of its size. */
const englishZod: Plugin = {
  name: 'english-zod',
  setup(bundler) {
    bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js'",
    }))
  },
}

/** Prisma ships its WebAssembly as megabytes of base64 in a module; a plain file loads several times as fast. */
const prismaWasmFile: Plugin = {
  name: 'prisma-wasm-file',
  setup(bundler) {
    bundler.onLoad({ filter: /\.wasm-base64\.mjs$/ }, async ({ path }) => {
      const { wasm } = (await import(path)) as { wasm: string }
      writeFileSync(join(outdir, 'prisma.wasm'), Buffer.from(wasm, 'base64'))
      return {
        contents: "export const wasm = require('node:fs').readFileSync(new URL('prisma.wasm', import.meta.url))",
      }
    })
  },
}

const shared = {
  absWorkingDir: packageRoot(),
  outdir,
  outExtension: { '.js': '.mjs' },
  plugins: [englishZod, prismaWasmFile],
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
mkdirSync(outdir, { recursive: true })
// The runner is one file with no outside package, so that it can be copied to a bare pod.
const builds: Promise<BuildResult<{ write: false }>>[] = [
  build({ ...shared, entryPoints: { runner: 'lib/runner/main.ts' } }),
]
if (only !== 'runner') {
  const entryPoints = { cli: 'lib/cli/main.ts', supervisor: 'lib/supervisor/main.ts' }
  builds.push(build({ ...shared, entryPoints, splitting: true, external: ['better-sqlite3', 'next'] }))
}
const outputs = (await Promise.all(builds)).flatMap((result) => result.outputFiles)

if (only !== 'runner') for (const file of readdirSync(outdir)) if (file.endsWith('.mjs')) rmSync(join(outdir, file))
for (const { path, contents } of outputs) writeFileSync(path, contents)
