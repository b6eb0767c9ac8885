import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { programPath } from '@/lib/core/paths'
import { followJob } from '@/lib/platform/jobs/queue'
import { gitProject } from '@/lib/testing/git-project'
import { PYTHON, pythonHas } from '@/lib/testing/python'
import { scratchHome } from '@/lib/testing/scratch-home'

vi.setConfig({ testTimeout: 240_000 })

const project = gitProject(join(scratchHome(), 'project'))
project.commit('first', {
  'lapbook.yaml': `workloads:
  quick: { run: sh quick.sh, metric: t }
  gated: { run: 'until [ -e ${project.folder}/../go ]; do sleep 0.05; done; echo t=1ms', metric: t }
  endless: { run: sleep 600 }
  train: { run: ${PYTHON} train.py }
`,
  'quick.sh': 'echo t=100ms; echo "app-profile: read=10ms step=90ms" >&2',
  'train.py': `import torch
model = torch.nn.Sequential(*[torch.nn.Linear(8, 8) for _ in range(20)])
optimizer = torch.optim.AdamW(model.parameters())
for _ in range(40):
    model(torch.ones(4, 8)).sum().backward()
    optimizer.step()
    optimizer.zero_grad()
`,
})

async function connect() {
  const client = new Client({ name: 'test', version: '1' })
  const server = { command: process.execPath, args: [programPath('cli'), 'mcp'], cwd: project.folder, env: process.env }
  await client.connect(new StdioClientTransport(server))
  return client
}

let client
beforeAll(async () => void (client = await connect()))
afterAll(() => client.close())

async function call(name, fields, options?) {
  const { content, isError } = await client.callTool({ name, arguments: fields }, { timeout: 240_000, ...options })
  return `${isError ? 'error: ' : ''}${content[0].text}`
}

/** Starts a bench, and gives its job's id as soon as its progress names it. */
const startBench = (caller, workload, signal?) =>
  new Promise<string>((resolve, reject) => {
    const onprogress = ({ message }) => resolve(message.split(':')[0])
    caller.callTool({ name: 'bench', arguments: { workload } }, { onprogress, signal }).catch(reject)
  })

test('the tools are few and short, and say which only read', async () => {
  const { tools } = await client.listTools()
  const named = (isReadOnly) =>
    tools.filter((tool) => tool.annotations.readOnlyHint === isReadOnly).map(({ name }) => name)
  expect(named(true)).toEqual(['price', 'explain', 'refutations'])
  expect(named(false)).toEqual(expect.arrayContaining(['bench', 'record', 'decide']))
  for (const tool of tools) expect(JSON.stringify(tool).length, tool.name).toBeLessThan(2000)
})

test('an agent benches its edit, explains and prices it, and finds its refutation again', async () => {
  project.write({ 'quick.sh': 'echo t=150ms; echo "app-profile: read=10ms step=140ms" >&2' })
  const steps = []
  const bench = await call('bench', { workload: 'quick' }, { onprogress: ({ progress }) => steps.push(progress) })
  expect(bench).toMatch(/^Bench j\w+: slower\..*\+50\.0%/)
  expect(steps.length).toBeGreaterThan(0)
  expect(steps).toEqual(steps.map((_, at) => at + 1))

  const id = /(r\w+) after/.exec(bench)[1]
  expect(await call('explain', { id })).toContain('step: host 140 ms')
  expect(await call('price', { id, scale: ['host:step=0.5'] })).toMatch(/Over the run: .*70\.0/)

  const like = 'unroll the step loop'
  expect(await call('refutations', { like })).toBe('Nothing that was refuted reads like this.')
  const link = [/j\w+/.exec(bench)[0]]
  const decision = { title: 'Unroll the step loop', status: 'refuted', text: 'Half as slow again.', link }
  expect(await call('decide', decision)).toMatch(/^error: .*author/s)
  expect(await call('decide', { ...decision, author: 'agent' })).toMatch(/^Decision 1 .*refuted/)
  expect(await call('refutations', { like })).toContain('decision 1, refuted: Unroll the step loop')
})

test.skipIf(!pythonHas('torch'))('a recorded workload is explained with its fixes', async () => {
  const recorded = await call('record', { workload: 'train' })
  expect(recorded).toMatch(/^Run r\w+\. A round takes .*Optimizer: AdamW/s)
  const explained = await call('explain', { id: /r\w{10}/.exec(recorded)[0] })
  expect(explained).toMatch(/Fixes, best first|No fix that Lapbook knows/)
  expect(explained).toMatch(/optimizer: host/)
  expect(explained.length).toBeLessThan(4000)
})

test.skipIf(!pythonHas('torch'))('a tune that is short of time says what it left untried', async () => {
  const told = await call('tune', { workload: 'train', budgetS: 10 })
  expect(told).toMatch(/^Tune j\w+, campaign c\w+\. A step takes .*, and nothing is kept/)
  expect(told).toContain('Not kept: fused-optimizer.')
})

test('commands and paths are refused, and bad input names its cause', async () => {
  expect(await call('record', { workload: 'echo hello' })).toMatch(/^error: .*has no workload.*quick/)
  expect(await call('bench', { workload: 'quick', run: 'echo hello' })).toMatch(/^error: .*run/s)
  expect(await call('bench', { workload: 'quick', before: 'nowhere' })).toMatch(/^error: .*nowhere/)
  expect(await call('explain', { id: 'quick.sh' })).toMatch(/^error: No run/)
})

test('cancelling a call cancels its job', async () => {
  const stop = new AbortController()
  const id = await startBench(client, 'endless', stop.signal)
  stop.abort()
  expect((await followJob(id)).status).toBe('cancelled')
})

test('a job outlives its agent', async () => {
  const leaver = await connect()
  const id = await startBench(leaver, 'gated')
  await leaver.close()
  project.write({ '../go': '' })
  expect((await followJob(id)).status).toBe('done')
})

test('no other command loads the SDK', () => {
  const settings = { env: { ...process.env, NODE_DEBUG: 'esm' }, input: '', maxBuffer: 2 ** 28 }
  const loadsSdk = (word) =>
    spawnSync(process.execPath, [programPath('cli'), word], settings).stderr.includes('@modelcontextprotocol')
  expect(['mcp', '--help'].map(loadsSdk)).toEqual([true, false])
})
