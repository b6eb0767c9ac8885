// What every benchmark shares: a data folder of its own, timers, and a browser.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import type { Page } from '@playwright/test'
import { median } from 'simple-statistics'
import { table } from '@/lib/bench/markdown'
import { programPath } from '@/lib/core/paths'
import { assertDone, followJob } from '@/lib/platform/jobs/queue'
import { startServer, type TestServer } from '@/lib/testing/start-server'
import type { ToolCall } from './use'

const TOOL_TIMEOUT_MS = 600_000

/** Makes an empty data folder, by default with its own pod lock, that of this process and its children. It goes at exit. */
export function enterScratchHome({ ownLock = true } = {}): string {
  const home = mkdtempSync(join(tmpdir(), 'lapbook-benchmark-'))
  Object.assign(process.env, { LAPBOOK_HOME: home }, ownLock && { LAPBOOK_POD_LOCK: home })
  process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 5 }))
  return home
}

export async function timed<Result>(work: () => Result): Promise<{ result: Awaited<Result>; ms: number }> {
  const start = performance.now()
  const result = await work()
  return { result, ms: performance.now() - start }
}

export async function medianMs(repeats: number, work: () => unknown): Promise<number> {
  const samples: number[] = []
  while (samples.length < repeats) samples.push((await timed(work)).ms)
  return median(samples)
}

/** A table in Markdown. The keys are the headers. Words stand in the first `wordColumns`, and figures in the rest. */
export function printRows(rows: Record<string, string>[], wordColumns: number): void {
  if (rows.length === 0) return
  const [headers, cells] = [Object.keys(rows[0]), rows.map((row) => Object.values(row))]
  console.log(`${table(headers, 'l'.repeat(wordColumns).padEnd(headers.length, 'r'), cells)}\n`)
}

export function printFigures(figures: Record<string, string>): void {
  const rows = Object.entries(figures).map(([What, Figure]) => ({ What, Figure }))
  printRows(rows, 1)
}

/** The body of an answer that must be a success. No connection is kept: this process may be too busy to see it close. */
export async function ask({ origin, token }: TestServer, path: string, body?: BodyInit): Promise<string> {
  const headers = { authorization: `Bearer ${token}`, connection: 'close' }
  const response = await fetch(origin + path, { method: body === undefined ? 'GET' : 'POST', headers, body })
  const text = await response.text()
  if (!response.ok) throw new Error(`${path}: ${text}`)
  return text
}

/** Queues a job, which must succeed, and waits for its end. */
export async function askForJob(server: TestServer, path: string, request: object): Promise<void> {
  const { id, jobId = id } = JSON.parse(await ask(server, path, JSON.stringify(request))) as {
    id: string
    jobId?: string
  }
  assertDone(await followJob(jobId))
}

export async function withServer<Result>(
  home: string,
  work: (server: TestServer) => Promise<Result>,
  cwd = home,
): Promise<Result> {
  const server = await startServer({ home, cwd })
  try {
    return await work(server)
  } finally {
    await server.stop()
  }
}

/** Lends a client of `lapbook mcp`, whose calls must succeed. */
export async function withAgent<Result>(
  cwd: string,
  work: (call: (tool: ToolCall) => Promise<void>) => Promise<Result>,
): Promise<Result> {
  const client = new Client({ name: 'benchmark', version: '1' })
  const env = process.env as Record<string, string>
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [programPath('cli'), 'mcp'], env, cwd }),
  )
  try {
    return await work(async (tool) => {
      const { isError, content } = await client.callTool(tool, { timeout: TOOL_TIMEOUT_MS })
      if (isError) throw new Error(`${tool.name}: ${JSON.stringify(content)}`)
    })
  } finally {
    await client.close()
  }
}

/** Lends a signed-in page of headless Chromium, at a laptop's size. */
export async function withPage<Result>(server: TestServer, work: (page: Page) => Promise<Result>): Promise<Result> {
  const [{ chromium }, { chromiumPath }] = await Promise.all([import('@playwright/test'), import('../chromium')])
  const browser = await chromium.launch({ executablePath: chromiumPath() })
  try {
    const page = await browser.newPage({ baseURL: server.origin, viewport: { width: 1440, height: 900 } })
    await page.goto(`/runs?token=${server.token}`)
    return await work(page)
  } finally {
    await browser.close()
  }
}
