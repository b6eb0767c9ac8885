// Times one use of a feature through each interface that offers it.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Page } from '@playwright/test'
import { median } from 'simple-statistics'
import { announce } from '@/lib/platform/ledger/changes'
import { runCli } from '@/lib/testing/run-cli'
import type { TestServer } from '@/lib/testing/start-server'
import { ask, timed } from './harness'
import type { Bed, ToolCall, Use } from './use'

export const INTERFACES = ['CLI', 'API', 'MCP', 'Page', 'Library'] as const

/** Milliseconds. `stall` is the longest that a trivial request waited behind the API's call. */
export type Timings = Partial<Record<(typeof INTERFACES)[number] | 'stall', number>>

export interface Clients extends Bed {
  browser: Page
  callTool: (tool: ToolCall) => Promise<void>
}

const MOST_SAMPLES = 3
/** No further sample of one figure starts after this long. */
const SAMPLING_MS = 600
const LONG_MS = 3000
const STALL_PROBE_MS = 20
const SKELETON = 'main div[role=status][aria-label]'

async function sample(work: () => unknown, reset?: Use['reset']): Promise<number> {
  const samples: number[] = []
  const deadline = performance.now() + SAMPLING_MS
  do {
    await reset?.()
    samples.push((await timed(work)).ms)
  } while (samples.length < MOST_SAMPLES && performance.now() < deadline)
  return median(samples)
}

/** For a process that stays. Its first call also loads the code, and so counts only if it is too long to repeat. */
async function sampleWarm(work: () => unknown, reset?: Use['reset'], first = work): Promise<number> {
  await reset?.()
  const { ms } = await timed(first)
  return ms > LONG_MS ? ms : sample(work, reset)
}

/** The longest that a trivial request waits while `work` goes on. One that is quick ends before the first is sent. */
async function stallDuring(server: TestServer, work: Promise<unknown>): Promise<number> {
  const isOver = (): Promise<boolean> => Promise.race([work.then(() => true), sleep(STALL_PROBE_MS, false)])
  let longest = 0
  while (!(await isOver())) longest = Math.max(longest, (await timed(() => ask(server, '/api/author'))).ms)
  return longest
}

async function timeApi(api: NonNullable<Use['api']>, use: Use, server: TestServer): Promise<Timings> {
  const call = typeof api === 'string' ? (): Promise<string> => ask(server, api) : api
  // A change to the ledger, so that no call is given the answer that was kept for the one before.
  const reset = (): Promise<unknown> => Promise.all([use.reset?.(), announce('benchmark')])
  let stall = 0
  const API = await sampleWarm(call, reset, async () => (stall = await stallDuring(server, call())))
  return { API, stall }
}

async function timePage(page: string, { shows = 'main tbody tr' }: Use, browser: Page): Promise<number> {
  const leave = (): Promise<unknown> => browser.goto('about:blank')
  async function open(): Promise<void> {
    await browser.goto(page, { waitUntil: 'commit' })
    await browser.waitForFunction(`document.querySelector('${shows}') && !document.querySelector('${SKELETON}')`)
  }
  return sampleWarm(open, leave).finally(leave)
}

export async function measure(use: Use, { project, server, browser, callTool }: Clients): Promise<Timings> {
  const { cli, api, tool, page, library, reset } = use
  async function command(words: string[]): Promise<void> {
    const { code, stderr } = await runCli(['--json', ...words], { cwd: project })
    if (code !== 0) throw new Error(`lapbook ${words.join(' ')}: ${stderr}`)
  }
  return {
    CLI: cli && (await sample(() => command(cli), reset)),
    ...(api && (await timeApi(api, use, server))),
    MCP: tool && (await sampleWarm(() => callTool(tool), reset)),
    Page: page === undefined ? undefined : await timePage(page, use, browser),
    Library: library && (await sampleWarm(library, reset)),
  }
}
