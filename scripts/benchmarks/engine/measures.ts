// The figures of docs/performance.md that are no race of two fits. Each gives one line.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { median } from 'simple-statistics'
import { formatMs, formatPercent, formatRatio, formatSeconds } from '@/lib/core/format'
import { packageRoot, programPath } from '@/lib/core/paths'
import { synthesize } from '@/lib/engine/synthetic'
import { timed } from '../harness'
import { PYTHON, saveTable, timeLapbook } from './contenders'

const TURNS = 5

const lapbook = (...args: string[]): string[] => [process.execPath, programPath('cli'), ...args]
const runIn = (cwd: string, [command, ...args]: string[]): string =>
  execFileSync(command, args, { cwd, encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'ignore'] })

/** Whole processes, in turns, on two cores. */
async function predict(folder: string): Promise<string> {
  await saveTable(() => synthesize({ rows: 1e6, columns: 100 }), folder)
  runIn(folder, lapbook('fit', '--data', 'X.npy', '--labels', 'y.npy', '--save', 'model.json'))
  const xgboost = [PYTHON, join(packageRoot(), 'scripts/benchmarks/engine/predict.py')]
  const commands = [
    lapbook('predict', 'model.json', '--data', 'X.npy', '--out', 'ours.csv'),
    xgboost,
    [...xgboost, 'pandas', 'sklearn'],
  ]
  const samples = commands.map((): number[] => [])
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [index, command] of commands.entries()) {
      samples[index].push((await timed(() => runIn(folder, ['taskset', '-c', '0,1', ...command]))).ms)
    }
  }
  const [ours, usual, bare] = samples.map((each) => median(each))
  const beside = (theirs: number): string => `${formatMs(theirs)}, ${formatRatio(theirs / ours)}`
  return `predict, 1M x 100 on 2 cores: ${formatMs(ours)}; XGBoost ${beside(usual)}; without pandas and scikit-learn ${beside(bare)}`
}

async function instruments(folder: string): Promise<string> {
  await saveTable(() => synthesize({ rows: 250_000, columns: 50 }), folder)
  const samples: Record<string, number[]> = { off: [], sync: [] }
  for (const profile of ['off', 'sync', 'sync', 'off'] as const) {
    const fits = await timeLapbook({ folder, device: 'cuda', repeats: 1 + TURNS, settings: { profile } })
    samples[profile].push(...fits.slice(1).map(({ fitS }) => fitS))
  }
  const [off, on] = [median(samples.off), median(samples.sync)]
  return `instruments, 250,000 x 50: ${formatSeconds(off)} off, ${formatSeconds(on)} on; ${formatPercent(on / off - 1)} more`
}

function placement(folder: string): string {
  const cell = ['--synthetic', '1010000x100', '--holdout', '10000', '--rounds', '10']
  return runIn(folder, lapbook('models', 'measure', ...cell, '--sweep'))
}

/** Named as the cells are, by the side that they need. */
export const MEASURES: Record<string, (folder: string) => string | Promise<string>> = {
  'cpu-predict': predict,
  'gpu-instruments': instruments,
  'gpu-placement': placement,
}
