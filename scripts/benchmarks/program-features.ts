// The features that run a user's program, or follow it through its commits.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { packageRoot } from '@/lib/core/paths'
import { ledger } from '@/lib/platform/ledger/client'
import { importFile } from '@/lib/profile/store/imports'
import { historyProject } from '@/lib/testing/history-project'
import { PYTHON, pythonHas } from '@/lib/testing/python'
import { timesWith } from '@/lib/testing/simulated-history'
import { nights, storeTrend } from '@/lib/testing/store-trend'
import { askForJob } from './harness'
import { PICTURE, type Feature } from './use'

const NEWEST = { orderBy: { createdAt: 'desc' }, select: { id: true } } as const
const TUNE_BUDGET_S = 30

const trainingScript = (layers: number): string => `import torch
torch.manual_seed(0)
model = torch.nn.Sequential(*[torch.nn.Linear(64, 64) for _ in range(${layers})])
optimizer = torch.optim.AdamW(model.parameters())
while True:
    model(torch.randn(32, 64)).square().mean().backward()
    optimizer.step()
    optimizer.zero_grad()
`

/** Makes a PyTorch program the project's workload `train`, if there is a Python to run it. */
function writeProgram(project: string, layers: number): boolean {
  writeFileSync(join(project, 'train.py'), trainingScript(layers))
  writeFileSync(join(project, 'lapbook.yaml'), JSON.stringify({ workloads: { train: { run: `${PYTHON} train.py` } } }))
  if (pythonHas('torch')) return true
  console.error(`${PYTHON} has no PyTorch, so no program is run. LAPBOOK_PYTHON names another.`)
  return false
}

export const recordings: Feature = {
  unit: 'layers',
  sizes: [20],
  async *uses(layers, { project, server }) {
    if (!writeProgram(project, layers)) return
    const request = { workload: 'train' }
    yield {
      name: '`record`',
      cli: ['record', '--', PYTHON, 'train.py'],
      api: () => askForJob(server, '/api/recordings', request),
      tool: { name: 'record', arguments: request },
    }
    const { id } = await ledger().run.findFirstOrThrow(NEWEST)
    const tool = { name: 'explain', arguments: { id } }
    yield {
      name: 'Its run',
      cli: ['explain', id],
      api: `/api/runs/${id}/fixes`,
      tool,
      page: `/runs/${id}`,
      shows: 'main code',
    }
  },
}

export const tunes: Feature = {
  unit: 'layers',
  sizes: [20],
  *uses(layers, { project }) {
    if (!writeProgram(project, layers)) return
    yield {
      name: `\`tune --exact\`, with a budget of ${TUNE_BUDGET_S} s`,
      cli: ['tune', '--exact', '--budget', String(TUNE_BUDGET_S), '--', PYTHON, 'train.py'],
      tool: { name: 'tune', arguments: { workload: 'train', exact: true, budgetS: TUNE_BUDGET_S } },
    }
  },
}

export const storedTunes: Feature = {
  unit: 'tune, the example',
  sizes: [1],
  async *uses(_, { home }) {
    const [{ id }] = (await importFile(join(packageRoot(), 'examples/tune/gan-h100.ndjson.gz'))).jobs
    yield { name: '`tunes ID`', cli: ['tunes', id], api: `/api/tunes/${id}`, page: `/tunes/${id}`, shows: PICTURE }
    yield { name: 'Its `report`', cli: ['report', id, '-o', join(home, 'tune.html')], api: `/api/reports/${id}` }
  },
}

export const histories: Feature = {
  unit: 'commits',
  sizes: [4, 20, 200],
  async *uses(commits, { project, server }) {
    historyProject(
      project,
      Array.from({ length: commits + 1 }, (_, at) => (at > commits / 3 ? 120 : 100)),
    )
    const [workload, first, last] = ['train', 'c0', `c${commits}`]
    const arms = { workload, before: first, after: last }
    yield {
      name: '`bench` of two commits',
      cli: ['bench', '--workload', workload, '--before', first, '--after', last],
      api: () => askForJob(server, '/api/benches', { arms: { kind: 'workload', ...arms } }),
      tool: { name: 'bench', arguments: arms },
    }
    yield {
      name: '`history`',
      cli: ['history', `${first}..${last}`, '--workload', workload],
      api: () => askForJob(server, '/api/histories', { workload, first, last }),
    }
    const { id } = await ledger().history.findFirstOrThrow(NEWEST)
    const page = `/histories/${id}`
    yield { name: '`histories ID`', cli: ['histories', id], api: `/api${page}`, page, shows: PICTURE }
  },
}

export const trends: Feature = {
  unit: 'benches',
  sizes: [10, 1000, 10_000],
  async *uses(benches) {
    await storeTrend(
      nights(timesWith({ [benches / 5]: 1.05 }, 0, benches - 1)).map((night) => ({ ...night, workload: 'nightly' })),
    )
    const query = '?workload=nightly'
    yield {
      name: '`trend`',
      cli: ['trend', 'nightly'],
      api: `/api/trend${query}`,
      page: `/trends${query}`,
      shows: PICTURE,
    }
  },
}
