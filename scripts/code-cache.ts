// A quarter of a light command's time goes to compiling it, and Node 20 has no compile cache of its own.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'

/** Starts one program of workbench.cjs. Another version of V8 passes the cache over, and compiles as usual. */
export function launcher(program: string): string {
  return `import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)
const { existsSync, readFileSync } = require('node:fs')
const { Script } = require('node:vm')

const filename = import.meta.dirname + '/workbench.cjs'
const cache = import.meta.dirname + '/workbench.cache'
const cachedData = existsSync(cache) ? readFileSync(cache) : undefined
export const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData })
const programs = {}
script.runInThisContext()(programs, require, import.meta.dirname, import.meta.url)
await programs.${program}()
`
}

/** Runs a command that opens the ledger, and keeps the code that V8 compiled for it. */
export function warmCodeCache(folder: string): void {
  const warmUp = `
    import { writeFileSync } from 'node:fs'
    import { createRequire } from 'node:module'
    // A cache holds only under the flags that V8 starts with, so this run must not change them.
    createRequire(import.meta.url)('node:v8').setFlagsFromString = () => {}
    process.argv = [process.execPath, 'lapbook', 'runs']
    const { script } = await import(${JSON.stringify(pathToFileURL(join(folder, 'cli.mjs')))})
    process.on('exit', () => writeFileSync(${JSON.stringify(join(folder, 'workbench.cache'))}, script.createCachedData()))`
  const home = mkdtempSync(join(tmpdir(), 'lapbook-warm-up-'))
  try {
    const env = { ...process.env, LAPBOOK_HOME: home }
    execFileSync(process.execPath, ['--input-type=module'], { input: warmUp, env })
  } finally {
    rmSync(home, { recursive: true, force: true })
  }
}
