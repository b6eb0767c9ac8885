import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from '@playwright/test'

const NAMES = ['chromium', 'chromium-browser', 'google-chrome']

function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
  return process.env.LAPBOOK_CHROMIUM || [...onPath, chromium.executablePath()].find((path) => existsSync(path))
}

/** The browser for tests: LAPBOOK_CHROMIUM, or one on PATH, or else one installed now. */
export function chromiumPath(): string {
  const found = findChromium()
  if (found) return found
  const run = (command: string, ...args: string[]): unknown => execFileSync(command, args, { stdio: 'inherit' })
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    run('apt-get', 'update')
    run('apt-get', 'install', '--yes', '--no-install-recommends', 'chromium')
  } else {
    run('npx', 'playwright', 'install', '--no-shell', 'chromium')
  }
  const installed = findChromium()
  if (!installed) throw new Error('The browser tests need Chromium: put it on PATH, or name it in LAPBOOK_CHROMIUM.')
  return installed
}
