import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, test, vi } from 'vitest'
import { isAlive } from '@/lib/core/processes'
import { getJob } from '@/lib/platform/jobs/store/jobs'
import { builtPrograms, PATIENTLY } from '@/lib/testing/pods'
import { contentsOf, folderWith, PYTHON, pythonHas } from '@/lib/testing/python'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import { scratchHome } from '@/lib/testing/scratch-home'
import { hasSshd, startSshd } from '@/lib/testing/sshd'

const home = scratchHome()
builtPrograms()
const env = { OMP_NUM_THREADS: '1' }

/** Its data set sleeps, so the gain is too large for a busy machine to hide. */
const PROGRAM = `import sys, time, torch
class Slow(torch.utils.data.Dataset):
    def __len__(self): return 320
    def __getitem__(self, index):
        time.sleep(0.004)
        x = torch.arange(8.0).mul(index).sin()
        return x, x[:2].sum()
torch.manual_seed(0)
model = torch.nn.Linear(8, 1)
optimizer = torch.optim.SGD(model.parameters(), lr=0.05)
loader = torch.utils.data.DataLoader(Slow(), 8, shuffle=True)
for epoch in range(int(sys.argv[1])):
    for x, y in loader:
        optimizer.zero_grad()
        loss = (model(x)[:, 0] - y).square().mean()
        loss.backward()
        optimizer.step()
    torch.save(model, 'model.pt')
print(loss.item(), type(iter(loader)).__name__)
`
const FILES = {
  'train.py': PROGRAM,
  'model.pt': 'the best so far',
  'skips.py': 'import torch\ntorch.optim.SGD.step = lambda self: None\n',
  'crashes.py': 'import torch\ntorch.nn.Linear.forward = lambda self, x: 1 / 0\n',
}

test('bad input is named before anything runs', async () => {
  const cwd = folderWith(home, { 'lapbook_tuned.py': 'mine' })
  const refusal = async (...words) => {
    const { code, stderr } = await runCli(words, { cwd })
    expect(code).toBe(2)
    return stderr
  }
  expect(await refusal('tune')).toMatch(/Give either a command/)
  expect(await refusal('tune', '--', 'python', 'train.py')).toMatch(/was not written by a tune/)
  expect(await refusal('tune', '-o', 'a.py', '--only', 'magic', '--', 'python', 'x')).toMatch(
    /called magic.*cuda-graph/,
  )
  expect(await refusal('tune', '-o', 'a.py', '--budget', '1', '--', 'python', 'x')).toMatch(/budget/)
  expect(await refusal('tune', '-o', 'a.py', '--', '/bin/true', 'x')).toMatch(/Only a PyTorch program/)
  expect(await refusal('run', '--fixes', 'a.py', '--', 'python', 'x')).toMatch(/There is no a\.py/)
})

describe.skipIf(!pythonHas('torch'))('a PyTorch program', { timeout: 900_000 }, () => {
  test('keeps the fix that is proven, refutes those that break it, and trains with the result', async () => {
    const cwd = folderWith(home, FILES)
    const before = contentsOf(cwd)
    const flags = ['--budget', '1h', '--only', 'resident-data', '--try', 'skips.py', 'crashes.py']
    const tune = await cliJson(['tune', ...flags, '--', PYTHON, 'train.py', '9999'], { cwd, env })
    expect(tune.kept).toEqual(['resident-data'])
    expect(tune.rejected.toSorted((a, b) => a.id.localeCompare(b.id))).toEqual([
      { id: 'crashes', reason: expect.stringMatching(/ZeroDivisionError/) },
      { id: 'skips', reason: expect.stringMatching(/^At step \d the loss is/) },
    ])
    expect(tune.low).toBeGreaterThan(1)
    expect(tune.speedup).toBeCloseTo(tune.beforeMs / tune.afterMs)
    expect(tune.check.detail).toMatch(/the same to the last bit/)
    expect(tune.levers.find(({ state }) => state === 'kept').where).toEqual({ file: 'train.py', line: 11 })
    expect(contentsOf(cwd)).toEqual({ ...before, 'lapbook_tuned.py': expect.anything() })

    const campaign = await cliJson(['campaigns', tune.campaignId])
    expect(campaign.levers.map(({ state }) => state).sort()).toEqual(['landed', 'refuted', 'refuted'])
    expect(campaign.nowMs).toBeCloseTo(tune.afterMs)
    expect((await cliJson(['calibration'])).measured).toBe(1)
    expect((await cliJson(['decisions', tune.decisionId])).status).toBe('adopted')
    expect((await cliJson(['benches', tune.benchId])).verdict).toBe('faster')

    const python = (...words) => execFileSync(PYTHON, ['-B', ...words], { cwd }).toString()
    const [loss] = python('train.py', '1').split(' ')
    expect((await runCli(['run', '--', PYTHON, '-B', 'train.py', '1'], { cwd })).stdout).toBe(`${loss} _Iterator\n`)
    writeFileSync(join(cwd, 'train.py'), `import lapbook_tuned\n${PROGRAM}`)
    expect(python('train.py', '1')).toBe(`${loss} _Iterator\n`)
    expect((await runCli(['run', '--', 'exit 7'], { cwd })).code).toBe(7)
  })

  test('is not flattered by the batches that were pinned while it started', async () => {
    const cwd = folderWith(home, {
      'simulated_pinning.py': readFileSync('lib/testing/speedups/simulated_pinning.py', 'utf8'),
      'hurry.py': 'import os\nos.environ["STEP_S"] = "0.04"\n',
      'train.py': `import os, time, torch, simulated_pinning
class Batch:
    def __init__(self, items): pass
    def pin_memory(self): return time.sleep(0.06) or self
model = torch.nn.Linear(8, 1)
batches = iter(torch.utils.data.DataLoader(range(10**6), collate_fn=Batch, num_workers=1, prefetch_factor=99, pin_memory=True))
time.sleep(6)
for _ in batches:
    time.sleep(float(os.environ.get("STEP_S", 0.2)))
    model(torch.ones(8)).sum().backward()
`,
    })
    const flags = ['--budget', '1h', '--only', 'none', '--try', 'hurry.py']
    const tune = await cliJson(['tune', ...flags, '--', PYTHON, 'train.py'], { cwd, env })
    expect(tune.kept).toEqual(['hurry'])
    expect(tune.afterMs).toBeGreaterThan(58)
  })

  test('with a resident data set is not held to the pace of the workers that read it whole', async () => {
    const cwd = folderWith(home, {
      'train.py': `import time, torch
class Slow(torch.utils.data.Dataset):
    def __len__(self): return 1024
    def __getitem__(self, index): return time.sleep(0.004) or torch.ones(8)
model = torch.nn.Linear(8, 1)
loader = torch.utils.data.DataLoader(Slow(), 32, num_workers=1)
while True:
    for x in loader:
        time.sleep(0.03)
        model(x).sum().backward()
`,
    })
    const flags = ['--budget', '1h', '--only', 'resident-data']
    expect((await cliJson(['tune', ...flags, '--', PYTHON, 'train.py'], { cwd, env })).kept).toEqual(['resident-data'])
  })

  test('is not given workers that take longer to start in each epoch than they save', async () => {
    const cwd = folderWith(home, {
      'workers.py': 'from lapbook_hooks import speedups\nspeedups.install({"loader-workers": {"workers": 2}})\n',
      'train.py': `import os, time, torch
os.register_at_fork(before=lambda: time.sleep(2))
model = torch.nn.Linear(8, 1)
loader = torch.utils.data.DataLoader(range(100), collate_fn=lambda items: time.sleep(0.02) or items)
while True:
    for _ in loader:
        model(torch.ones(8)).sum().backward()
`,
    })
    const flags = ['--budget', '1h', '--only', 'none', '--try', 'workers.py']
    const { kept, levers } = await cliJson(['tune', ...flags, '--', PYTHON, 'train.py'], { cwd, env })
    expect(kept).toEqual([])
    expect(levers[0].measured.savedMs).toBeLessThan(0)
  })

  test('of two ranks is tuned one start at a time', async () => {
    const spread = `torch.distributed.init_process_group('gloo')
model = torch.nn.parallel.DistributedDataParallel(model)
optimizer =`
    const cwd = folderWith(home, {
      'train.py': PROGRAM.replace('optimizer =', spread).replace('save(model,', 'save(0,'),
    })
    const launcher = '-m torch.distributed.run --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:0 --local-addr 127.0.0.1'
    const command = [PYTHON, ...launcher.split(' '), '--nproc-per-node', '2', 'train.py', '9999']
    const tune = await cliJson(['tune', '--budget', '1h', '--only', 'resident-data', '--', ...command], { cwd, env })
    expect(tune).toMatchObject({ kept: ['resident-data'], check: { isSame: true }, benchId: expect.any(String) })
  })

  test.skipIf(!hasSshd)('is tuned on an SSH pod, and its fixes are written here', async ({ onTestFinished }) => {
    const sshd = await startSshd(join(home, 'sshd'))
    onTestFinished(sshd.stop)
    const place = ['--folder', join(home, 'box'), '--node', process.execPath]
    await cliJson(['pod', 'add', 'box', '--ssh', 'pod', '--ssh-config', sshd.config, ...place])
    const cwd = folderWith(home, FILES)
    execFileSync('sh', ['-c', 'git init -q && git add .'], { cwd })
    const flags = ['--pod', 'box', '--budget', '1h', '--only', 'resident-data', '--try', 'crashes.py']
    const tune = await cliJson(['tune', ...flags, '--', PYTHON, 'train.py', '9999'], { cwd })
    expect(tune).toMatchObject({ kept: ['resident-data'], benchId: expect.any(String) })
    expect(tune.rejected).toEqual([{ id: 'crashes', reason: expect.stringMatching(/ZeroDivisionError/) }])
    expect(tune.levers.find(({ state }) => state === 'kept').where).toEqual({ file: 'train.py', line: 11 })
    expect(readFileSync(join(cwd, 'lapbook_tuned.py'), 'utf8')).toContain('"resident-data": {')
    // It goes on to clear the pod, inside the folder that this test removes.
    const { supervisor } = await getJob(tune.id)
    await vi.waitUntil(() => !isAlive(supervisor), PATIENTLY)
  })
})

test('a cancelled tune keeps what was proven until then', async () => {
  const lines = gunzipSync(readFileSync('examples/tune/gan-h100.ndjson.gz')).toString().trim().split('\n')
  const events = lines.map((line) => JSON.parse(line))
  const { seq, at } = events.find(({ type }) => type === 'tried')
  const cut = [...lines.slice(0, seq), JSON.stringify({ seq: seq + 1, at, type: 'ended', status: 'cancelled' }), '']
  const cwd = folderWith(home, { 'cut.ndjson': cut.join('\n') })
  const [{ id }] = (await cliJson(['import', 'cut.ndjson'], { cwd })).jobs
  const tune = await cliJson(['tunes', id])
  const first = events.find(({ type }) => type === 'lever').offer.id
  expect(tune).toMatchObject({ status: 'cancelled', kept: [first], benchId: null, decisionId: null })
  expect(tune.sentence).toMatch(/multiplies those of the single fixes/)
  const { file } = await cliJson(['tunes', 'save', id], { cwd })
  expect(readFileSync(file, 'utf8')).toContain(`"${first}": {`)
  await cliJson(['report', id, '-o', 'tune.md'], { cwd })
  expect(readFileSync(join(cwd, 'tune.md'), 'utf8')).toContain('Each price beside its measurement')
}, 120_000)
