import { execFileSync } from 'node:child_process'
import { chmodSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { builtPrograms } from '@/lib/testing/pods'
import { sqliteFile } from '@/lib/testing/profile-files'
import { contentsOf, folderWith, PYTHON, pythonHas } from '@/lib/testing/python'
import { cliJson, runCli } from '@/lib/testing/run-cli'
import { scratchHome } from '@/lib/testing/scratch-home'

const home = scratchHome()
builtPrograms()
const env = { OMP_NUM_THREADS: '1' }
const SLOW = { timeout: 300_000 }

async function record(program, { files = {}, flags = ['--rounds', '30'], launcher = [] } = {}) {
  const cwd = folderWith(home, { ...files, 'train.py': program.trimStart() })
  const before = contentsOf(cwd)
  const recorded = await cliJson(['record', ...flags, '--', PYTHON, ...launcher, 'train.py'], { cwd, env })
  expect(contentsOf(cwd)).toEqual(before)
  const { laps } = await cliJson(['explain', recorded.runId])
  const rounds = recorded.recording.profiledRounds
  const perRound = Object.fromEntries(
    laps.map(({ path, count }) => [path.slice(path.indexOf('ProfilerStep') + 1).join('/'), count / rounds]),
  )
  expect(perRound['']).toBe(1)
  return { ...recorded, perRound }
}

describe.skipIf(!pythonHas('torch', 'safetensors'))('a PyTorch program', SLOW, () => {
  test('with accumulation, workers, ranges and checkpoints has its phases, lines and settings', async () => {
    const program = `
import itertools, safetensors.torch, time, torch
class Slow(torch.utils.data.Dataset):
    def __len__(self): return 10_000
    def __getitem__(self, index): time.sleep(0.002); return torch.ones(8)
model = torch.nn.Linear(8, 1)
optimizer = torch.optim.AdamW(model.parameters(), foreach=True)
torch.save(model, 'best.pt'); torch.load('best.pt', weights_only=False)
safetensors.torch.save_file(model.state_dict(), 'best.safetensors'); safetensors.torch.load_file('best.safetensors')
for step, batch in enumerate(torch.utils.data.DataLoader(Slow(), 4, num_workers=2)):
    with torch.profiler.record_function('mine'), torch.autocast('cpu'):
        loss = model(batch).sum()
    loss.backward()
    if step % 2: optimizer.step(); optimizer.zero_grad(); print(loss.item())`
    const { recording, roundMs, perRound } = await record(program, {
      files: { 'best.pt': 'best', 'best.safetensors': 'best' },
    })
    const line = (number) => ({ file: 'train.py', line: number })
    expect(recording).toMatchObject({
      loop: 'training',
      backwardsPerRound: 2,
      settings: { autocast: 'bfloat16', parameterDtypes: ['float32'], compiled: false },
      loaders: [{ workers: 2, prefetch: 2, batchSize: 4, batchesPerRound: 2, where: line(9) }],
      optimizers: [{ name: 'AdamW', fused: null, foreach: true, where: line(6) }],
      models: [{ name: 'Linear', parameters: 9, where: line(11), madeAt: line(5) }],
    })
    expect(recording.loaders[0].batchMs).toBeGreaterThan(8)
    expect(recording.phases.reduce((sum, { hostMs }) => sum + hostMs, 0)).toBeCloseTo(roundMs, 1)
    expect(perRound).toMatchObject({ data: 2, backward: 2, optimizer: 1, logging: 1, 'forward/mine': 2 })
  })

  test('with two optimizers and a compiled step has both in each round, and compiles nothing again', async () => {
    const program = `
import torch
torch._dynamo.config.error_on_recompile = True
maker, critic = torch.compile(torch.nn.Sequential(torch.nn.Linear(4, 4)), backend='eager'), torch.nn.Linear(4, 1)
making, judging = torch.optim.SGD(maker.parameters()), torch.optim.SGD(critic.parameters())
@torch.compile(backend='eager')
def judge(fake): torch.nn.L1Loss()(critic(fake), torch.ones(1)).backward(); judging.step()
while True:
    for _ in range(3): judge(maker(torch.ones(4)).detach())
    critic(maker(torch.ones(4))).sum().backward(); making.step()`
    const { recording, perRound } = await record(program)
    expect(recording).toMatchObject({ backwardsPerRound: 4, settings: { compiled: true }, optimizers: [{}, {}] })
    expect(perRound.backward).toBe(4)
  })

  test('that is short and has no optimizer is recorded whole, without its evaluations', async () => {
    const program = `
import time, torch
model = torch.nn.Linear(4, 1)
for step in range(60):
    model(torch.ones(4)).sum().backward()
    for weights in model.parameters(): weights.data.sub_(weights.grad)
    if step % 12 == 11:
        with torch.no_grad(): model.eval()(torch.ones(4)); model.train(); time.sleep(0.2)`
    const { recording, perRound } = await record(program, { flags: [] })
    expect(Math.max(...recording.samplesMs)).toBeLessThan(200)
    expect(perRound).toMatchObject({ forward: 1, backward: 1, optimizer: 1 })
  })

  test('under torchrun gives one run of all its ranks', async () => {
    const program = `
import torch
torch.distributed.init_process_group('gloo')
model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(4, 1))
while True: model(torch.ones(4)).sum().backward()`
    const launcher =
      '-m torch.distributed.run --rdzv-backend c10d --rdzv-endpoint 127.0.0.1:0 --local-addr 127.0.0.1 --nproc-per-node 2'
    const { runId, runIds, roundMs } = await record(program, { launcher: launcher.split(' ') })
    const ranks = await cliJson(['ranks', runId])
    expect(ranks.members.map((member) => member.runId)).toEqual(runIds)
    expect(ranks).toMatchObject({ count: 2, realRoundMs: expect.closeTo(roundMs) })
    expect(ranks.calls).toEqual({ total: 10, matched: 10 })
  })

  test('travels in a pack, with the hooks', async () => {
    const cwd = folderWith(home, {
      'infer.py': 'import torch\nmodel = torch.nn.Linear(4, 1)\nwhile True: model(torch.ones(4))',
    })
    await cliJson(
      ['pack', `record --rounds 20 --link infer.py -- ${PYTHON} infer.py`, '--out', join(home, 'pack.tar.gz')],
      { cwd },
    )
    rmSync(cwd, { recursive: true })
    execFileSync('sh', ['-c', 'tar -xf pack.tar.gz && lapbook-pack/run events'], { cwd: home, stdio: 'ignore' })
    const { runs } = await cliJson(['import', join(home, 'events', readdirSync(join(home, 'events'))[0])])
    expect(runs).toMatchObject([{ kind: 'kineto', name: `${PYTHON} infer.py` }])
  })
})

describe.skipIf(!pythonHas('lightning', 'transformers', 'accelerate'))('a framework', SLOW, () => {
  test("Lightning's closure is cut into passes, and its checkpoints are not written", async () => {
    const program = `
import lightning, torch
class Task(lightning.LightningModule):
    def __init__(self): super().__init__(); self.net = torch.nn.Linear(4, 1)
    def training_step(self, batch): return self.net(batch).sum()
    def configure_optimizers(self): return torch.optim.Adam(self.parameters())
lightning.Trainer(max_epochs=-1).fit(Task(), torch.utils.data.DataLoader(torch.ones(12, 4)))`
    const { recording, perRound } = await record(program)
    expect(recording.settings.trainer).toBe('lightning')
    expect(perRound).toMatchObject({ data: 1, forward: 1, backward: 1, 'optimizer/Optimizer.step#Adam.step': 1 })
  })

  const GPT = `
import torch, transformers
model = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_layer=1, n_embd=8, n_head=1, vocab_size=9))`

  test("the Trainer's rotation deletes none of the user's checkpoints", async () => {
    const program = `${GPT}
rows = [{'input_ids': row, 'labels': row} for row in torch.randint(9, (4000, 4))]
options = transformers.TrainingArguments('out', save_steps=2, save_total_limit=1, gradient_accumulation_steps=2)
transformers.Trainer(model, options, train_dataset=rows).train()`
    const files = { 'out/checkpoint-1/model.safetensors': 'one', 'out/checkpoint-2/model.safetensors': 'two' }
    const { recording } = await record(program, { files, flags: ['--rounds', '12'] })
    expect(recording).toMatchObject({ backwardsPerRound: 2, settings: { trainer: 'transformers' } })
  })

  test('a round of generate() is a token', async () => {
    const { recording } = await record(`${GPT}\nmodel.eval().generate(torch.ones(1, 4).long(), max_new_tokens=40)`)
    expect(recording).toMatchObject({ loop: 'generation', models: [{ name: 'GPT2LMHeadModel' }] })
  })
})

test.skipIf(!pythonHas('jax'))("a JAX program goes through JAX's profiler", SLOW, async () => {
  const program = `
import jax
step = jax.jit(lambda weights: weights * 0.5)
weights = jax.numpy.ones(4)
while True: weights = step(weights)`
  expect((await record(program)).recording.framework).toBe('jax')
})

test('another program goes through nsys, where there is one', async () => {
  const range = { globalTid: 1, start: 0, end: 9_000_000, eventType: 59, text: 'build' }
  const cwd = folderWith(home, { nsys: '#!/bin/sh\n[ "$1" != export ] || cp export.sqlite "$5"' })
  writeFileSync(join(cwd, 'export.sqlite'), sqliteFile({ StringIds: [{ id: 0, value: '' }], NVTX_EVENTS: [range] }))
  chmodSync(join(cwd, 'nsys'), 0o755)
  const { runId, roundMs } = await cliJson(['record', '--', '/bin/true'], {
    cwd,
    env: { PATH: `${cwd}:${process.env.PATH}` },
  })
  expect([roundMs, (await cliJson(['explain', runId])).wallMs]).toEqual([null, 9])
})

test.skipIf(!pythonHas()).each([
  [
    ['--', PYTHON, '-c', 'open("missing.csv")'],
    /exited with code 1 before its first round\.\n(?!.*lapbook_hooks).*missing\.csv/s,
  ],
  [['--timeout', '1', '--', 'sleep', '600'], /timed out after 1 s, before its first round/],
  [[], /Give either a command/],
])('record %j gives a plain reason', async (words, reason) => {
  const { code, stderr } = await runCli(['record', ...words], { cwd: home })
  expect([code, stderr]).toEqual([2, expect.stringMatching(reason)])
})
