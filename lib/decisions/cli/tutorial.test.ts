import { execFile, spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { packageRoot, programPath } from '@/lib/core/paths'
import { gitProject } from '@/lib/testing/git-project'
import { sqliteFile } from '@/lib/testing/profile-files'
import { PYTHON, pythonHas } from '@/lib/testing/python'
import { cliJson } from '@/lib/testing/run-cli'
import { scratchHome } from '@/lib/testing/scratch-home'

const home = scratchHome()
const [pytorchPart, cudaPart] = readFileSync(join(packageRoot(), 'docs/tutorial.md'), 'utf8').split('## CUDA programs')
const blocksOf = (part) =>
  [...part.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }))

// Stand-ins for the reader's tools. A benched program prints a time that depends on its source; a recorded one is real.
const PYTHON_PATH = spawnSync(PYTHON, ['-c', 'import sys; print(sys.executable, end="")']).stdout
const REPORT = `if grep -q quicker "$source"; then ms=38; else ms=45; fi; echo "loss=1.832835 train=$ms$(($$ % 10))ms"`
const TOOLS = {
  lapbook: `exec '${process.execPath}' '${programPath('cli')}' "$@"`,
  python: `[ $# -gt 1 ] || exec '${PYTHON_PATH}' "$@"; source=$1; ${REPORT}`,
  make: 'cp train.sh train && chmod +x train',
  nsys: `case $1 in
    profile) printf 'NVIDIA Tegra Profiler Report\\0' > trace.nsys-rep; ./train ;;
    export) cp '${home}/export.sqlite' "$5" ;;
  esac`,
}

function shellIn(folder) {
  const bin = join(home, 'bin')
  mkdirSync(bin, { recursive: true })
  for (const [name, script] of Object.entries(TOOLS))
    writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  const env = { ...process.env, PATH: `${bin}:${process.env.PATH}` }
  return async (script) => (await promisify(execFile)('sh', ['-ec', script], { cwd: folder, env })).stdout
}

test.skipIf(!pythonHas('torch'))('its first commands record a program with no edit', { timeout: 240_000 }, async () => {
  const project = gitProject(join(home, 'unedited'))
  const loop = 'while True: optimizer.zero_grad(); model(torch.ones(4)).backward(); optimizer.step()'
  project.commit('start', {
    'train.py': `import torch\nmodel = torch.nn.Linear(4, 1)\noptimizer = torch.optim.SGD(model.parameters())\n${loop}`,
  })
  const shell = shellIn(project.folder)
  const [record, explain] = blocksOf(pytorchPart)
  const [id] = (await shell(record.text)).split(' ')
  expect(await shell(explain.text.replace('RUN', id))).toMatch(/forward.*backward.*optimizer/s)
  expect(project.git('status', '--porcelain')).toBe('')
})

test(
  'its commands take a PyTorch program to a recorded decision, and print what it shows',
  { timeout: 240_000 },
  async () => {
    const project = gitProject(join(home, 'pytorch'))
    project.git('config', 'user.name', 'test')
    project.git('config', 'user.email', 'test@localhost')
    project.commit('start', { 'train.py': '' })
    const shell = shellIn(project.folder)

    const { runs } = await cliJson(['import', join(packageRoot(), 'examples/planted/level-loop.json.gz')])
    const ids = { RUN: runs[0].id, CAMPAIGN: '', LEVER: '' }
    let printed = ''
    for (const { language, text } of blocksOf(pytorchPart).slice(1)) {
      if (language === 'yaml') project.write({ 'lapbook.yaml': text, 'train.py': '# quicker' })
      if (language === 'text') for (const excerpt of text.split('...\n')) expect(printed).toContain(excerpt)
      // A tune takes minutes, and has tests of its own.
      if (language !== 'sh' || /^lapbook (tune|run) /.test(text)) continue
      for (const command of text.replaceAll('\\\n', '').trim().split('\n')) {
        printed = await shell(command.replace(/RUN|CAMPAIGN|LEVER/g, (name) => ids[name]))
        if (command.includes('campaigns new')) ids.CAMPAIGN = printed.split(' ')[0]
        if (command.includes('levers add')) ids.LEVER = printed.split(' ')[0]
      }
    }

    expect(await cliJson(['levers', ids.LEVER])).toMatchObject({ state: 'landed' })
    expect(await cliJson(['decisions'])).toMatchObject({
      decisions: [{ title: 'Vectorise assign', status: 'adopted' }],
    })
    expect(readdirSync(join(project.folder, 'perf/ledger/decisions'))).toHaveLength(2)
    expect(project.git('status', '--porcelain')).toBe('')
  },
)

test('its commands and its workload profile and bench a CUDA program', { timeout: 120_000 }, async () => {
  const range = { globalTid: 1, start: 0, end: 9_000_000, eventType: 59, text: 'build' }
  writeFileSync(join(home, 'export.sqlite'), sqliteFile({ StringIds: [{ id: 0, value: '' }], NVTX_EVENTS: [range] }))
  const { cpp, sh, yaml } = Object.fromEntries(blocksOf(cudaPart).map(({ language, text }) => [language, text]))
  const project = gitProject(join(home, 'cuda'))
  project.commit('start', {
    'train.cu': cpp,
    'train.sh': `#!/bin/sh\nsource=train.cu; ${REPORT}`,
    'lapbook.yaml': yaml,
  })
  const shell = shellIn(project.folder)

  const [record, explain] = sh.split('\n')
  const [id] = (await shell(`make\n${record}`)).split(' ')
  expect(await shell(explain.replace('RUN', id))).toMatch(/build +1 +9\.00 ms/)
  project.write({ 'train.cu': '// quicker' })
  const bench = JSON.parse(await shell('lapbook bench --workload train --json'))
  expect(bench).toMatchObject({ verdict: 'faster', laps: { runs: { before: expect.any(String) } } })
})
