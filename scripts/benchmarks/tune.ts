// Measures `lapbook tune`: tsx scripts/benchmarks/tune.ts own | idle | public FOLDER
//   own     the three programs of tune/, on which nothing was developed
//   idle    20 tunes with fixes that do nothing and one that breaks training; none may be kept. Needs no GPU
//   public  the programs of FOLDER/programs.json, beside the usual advice as FOLDER/by_hand.py applies and times it
import { execFileSync } from 'node:child_process'
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { geometricMean } from 'simple-statistics'
import { formatMs, formatSeconds } from '@/lib/core/format'
import { programPath } from '@/lib/core/paths'
import { cliJson } from '@/lib/testing/run-cli'
import { describeTune } from '@/lib/tune/cli/text'
import type { Tune } from '@/lib/tune/report'
import { formatTimes } from '@/lib/tune/wording'

const python = process.env.LAPBOOK_PYTHON ?? 'python3'
const scratch = mkdtempSync(join(tmpdir(), 'lapbook-tune-'))
process.env.LAPBOOK_HOME ??= join(scratch, 'home')

const IDLE_TRIALS = 20
const IDLE_PROGRAM = `import torch
model = torch.nn.Sequential(torch.nn.Linear(64, 256), torch.nn.ReLU(), torch.nn.Linear(256, 1))
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
while True:
    x = torch.randn(256, 64)
    optimizer.zero_grad()
    (model(x)[:, 0] - x[:, :4].sum(1)).square().mean().backward()
    optimizer.step()
`

async function tune(
  name: string,
  cwd: string,
  command: string,
  flags: string[] = [],
): Promise<Tune & { file: string | null }> {
  const words = ['tune', '--name', name, '-o', join(scratch, `${name}.py`), ...flags, '--', command]
  return cliJson(words, { cwd })
}

const show = (tuned: Tune): void =>
  console.log(`\n${tuned.name}, in ${formatSeconds(tuned.seconds)}\n${describeTune(tuned)}`)

async function own(): Promise<void> {
  for (const name of ['gan', 'pictures', 'language'])
    show(await tune(name, resolve('scripts/benchmarks/tune'), `${python} ${name}.py`))
}

async function idle(): Promise<void> {
  const files = {
    'train.py': IDLE_PROGRAM,
    'a.py': '',
    'b.py': '',
    'c.py': '',
    'broken.py': 'import torch\ntorch.optim.SGD.step = lambda self: None',
  }
  for (const [name, text] of Object.entries(files)) writeFileSync(join(scratch, name), text)
  const flags = ['--only', 'none', '--try', ...Object.keys(files).slice(1)]
  let clean = 0
  for (let trial = 1; trial <= IDLE_TRIALS; trial++) {
    const { kept, levers } = await tune('idle', scratch, `${python} train.py`, flags)
    if (kept.length === 0) clean++
    console.log(`${clean} of ${trial} kept nothing: ${levers.map(({ id, state }) => `${id} ${state}`).join(', ')}`)
  }
}

/** Milliseconds a step by the baseline's own clock; Infinity if it crashes. */
function byHand(folder: string, name: string, mode: string, fixes?: string | null): number {
  const command = [python, join(folder, 'by_hand.py'), folder, name, mode]
  const [program, ...words] = fixes
    ? [process.execPath, programPath('cli'), 'run', '--fixes', fixes, '--', ...command]
    : command
  try {
    return (JSON.parse(execFileSync(program, words, { encoding: 'utf8' })) as { msAStep: number }).msAStep
  } catch {
    return Infinity
  }
}

async function publicPrograms(folder: string): Promise<void> {
  const listed = readFileSync(join(folder, 'programs.json'), 'utf8')
  const speedups: number[] = []
  for (const [name, program] of Object.entries(
    JSON.parse(listed) as Record<string, { folder: string; command: string }>,
  )) {
    // First, so that it finds the compiler's cache cold.
    const tuned = await tune(name, join(folder, program.folder), program.command.replace(/^python\b/, python))
    show(tuned)
    const [plain, real] = [byHand(folder, name, 'plain'), byHand(folder, name, 'plain', tuned.file)]
    console.log(`By the baseline's clock: ${formatMs(plain)} as it is, and ${formatMs(real)} under \`lapbook run\`.`)
    // It is tuned already, and must only not get slower.
    if (name === 'nanogpt') continue
    const blind = Math.min(...['switches', 'graphs'].map((mode) => byHand(folder, name, mode)))
    console.log(`The best blind variant takes ${formatMs(blind)}, ${formatTimes(blind / real)} as long.`)
    speedups.push(plain / real)
  }
  console.log(`\nGeometric mean: ${formatTimes(geometricMean(speedups))}`)
}

const [part, folder] = process.argv.slice(2)
if (part === 'own') await own()
else if (part === 'idle') await idle()
else if (part === 'public' && folder) await publicPrograms(resolve(folder))
else throw new Error('Give own, idle, or public FOLDER.')
