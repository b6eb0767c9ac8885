// Bundles the three programs into a folder at the package's top: tsx scripts/bundle.ts [FOLDER] [runner]
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { build, type BuildOptions, type Plugin } from 'esbuild'
import { packageRoot } from '@/lib/paths'
import { launcher, warmCodeCache } from './code-cache'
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
        contents: "export const wasm = require('node:fs').readFileSync(__dirname + '/prisma.wasm')",
      }
    })
  },
}

const shared = {
  absWorkingDir: packageRoot(),
  plugins: [englishZod, prismaWasmFile],
  bundle: true,
  write: false,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
} satisfies BuildOptions

/** One file with no outside package, so that it can be copied to a bare pod. */
const runner = {
  entryPoints: ['lib/runner/main.ts'],
  format: 'esm',
  // Bundled CommonJS packages still require Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
} satisfies BuildOptions

/** The CLI and the supervisor, as one script that V8 can cache. A module in it runs only when it is first imported. */
const workbench = {
  stdin: {
    contents: `exports.cli = () => import('./lib/cli/main'); exports.supervisor = () => import('./lib/supervisor/main')`,
    resolveDir: packageRoot(),
  },
  format: 'cjs',
  external: ['better-sqlite3', 'next'],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': '__url' },
} satisfies BuildOptions

/** By rename, since a job may start while the programs are rebuilt. */
function install(name: string, contents: string | Uint8Array): void {
  writeFileSync(join(outdir, `${name}.new`), contents)
  renameSync(join(outdir, `${name}.new`), join(outdir, name))
}

async function bundle(options: BuildOptions): Promise<string> {
  return (await build({ ...options, ...shared })).outputFiles[0].text
}

writeIndexes()
mkdirSync(outdir, { recursive: true })
install('runner.mjs', await bundle(runner))
if (only !== 'runner') {
  const script = await bundle(workbench)
  rmSync(join(outdir, 'workbench.cache'), { force: true })
  install('workbench.cjs', `(function (exports, require, __dirname, __url) {${script}})`)
  for (const program of ['cli', 'supervisor']) install(`${program}.mjs`, launcher(program))
  warmCodeCache(outdir)
}
