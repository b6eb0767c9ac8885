// Sets `lapbook bench` beside hyperfine: tsx scripts/benchmarks/bench.ts simulated [TRIALS] | drift [TRIALS] | overhead
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { median } from 'simple-statistics'
import { DEFAULT_LIMITS } from '@/lib/bench/design'
import type { Bench } from '@/lib/bench/report'
import { compareUnpaired } from '@/lib/bench/unpaired'
import { formatPercent, formatSeconds } from '@/lib/core/format'
import { renderFacts } from '@/lib/platform/terminal/table'
import type { BenchResult } from '@/lib/profile/profile'
import { cliJson } from '@/lib/testing/run-cli'
import { HOSTILE_PODS, simulateBenches, SPIKY_PODS, STEADY_PODS } from '@/lib/testing/simulated-pod'
import { enterScratchHome, printRows, timed } from './harness'

const BASE_S = 0.04
const SWELL = { share: 0.15, periodS: 7 }
const REPEATS = 5

const home = enterScratchHome()

const lapbook = (before: string, after: string, ...flags: string[]): Promise<Bench> =>
  cliJson(['bench', '--before', before, '--after', after, ...flags])

function hyperfine(commands: string[], ...flags: string[]): BenchResult[] {
  const file = join(home, 'hyperfine.json')
  execFileSync('hyperfine', [...flags, '--export-json', file, ...commands], { stdio: 'ignore' })
  const { results } = JSON.parse(readFileSync(file, 'utf8')) as {
    results: { times: number[]; mean: number; stddev: number }[]
  }
  return results.map(({ times, mean, stddev }) => ({
    name: '',
    samplesS: times,
    count: times.length,
    meanS: mean,
    stddevS: stddev,
  }))
}

/** hyperfine gives no verdict, but prints "r ± s times faster". This takes it at its word when r − s is above 1. */
function summaryVerdict([before, after]: BenchResult[]): string {
  const ratio = Math.max(before.meanS / after.meanS, after.meanS / before.meanS)
  const spread = ratio * Math.hypot(...[before, after].map(({ meanS, stddevS = 0 }) => stddevS / meanS))
  if (ratio - spread <= 1) return 'inconclusive'
  return after.meanS < before.meanS ? 'faster' : 'slower'
}

const CHANGED = ['faster', 'slower']
const countOf = (verdicts: readonly (string | null)[], ...wanted: (string | null)[]): number =>
  verdicts.filter((verdict) => wanted.includes(verdict)).length

async function simulated(trials: number): Promise<void> {
  console.log('Machine | identical called changed | with no smallest effect | −10% found | +10% found | ±10% misjudged')
  for (const [name, pod] of Object.entries({ ...STEADY_PODS, ...SPIKY_PODS, ...HOSTILE_PODS })) {
    const verdictsAt = async (ratio: number, minEffect = DEFAULT_LIMITS.minEffect): Promise<string[]> =>
      (await simulateBenches(trials, ratio, pod, { minEffect })).map(({ verdict }) => verdict)
    const [same, exact, faster, slower] = [
      await verdictsAt(1),
      await verdictsAt(1, 1e-9),
      await verdictsAt(0.9),
      await verdictsAt(1.1),
    ]
    const misjudged = (countOf(faster, 'slower', 'equivalent') + countOf(slower, 'faster', 'equivalent')) / 2
    const counts = [
      countOf(same, ...CHANGED),
      countOf(exact, ...CHANGED),
      countOf(faster, 'faster'),
      countOf(slower, 'slower'),
      misjudged,
    ]
    console.log([name, ...counts.map((count) => formatPercent(count / trials, 2))].join(' | '))
  }
}

/** A real process on a machine whose speed swells and sinks with the clock, whichever tool is asking. */
function drifting(ratio: number): string {
  const level = `1 + ${SWELL.share} * sin($1 * ${(2 * Math.PI) / SWELL.periodS})`
  return `sleep $(date +%s.%N | awk '{ print ${BASE_S * ratio} * (${level}) }')`
}

async function drift(trials: number): Promise<void> {
  const summary: Record<string, string> = {}
  for (const ratio of [1, 0.9]) {
    const commands = [drifting(1), drifting(ratio)]
    const benches: Bench[] = []
    const peers: BenchResult[][] = []
    for (let trial = 0; trial < trials; trial++) {
      benches.push(await lapbook(commands[0], commands[1]))
      // As many runs as the longest bench takes.
      peers.push(hyperfine(commands, '--warmup', '1', '--runs', String(DEFAULT_LIMITS.maxPairs)))
    }
    const welch = ([before, after]: BenchResult[]): string =>
      compareUnpaired([[before, after]], DEFAULT_LIMITS.minEffect)[0].verdict
    const readings = {
      lapbook: benches.map(({ verdict }) => verdict),
      'hyperfine, by its summary': peers.map(summaryVerdict),
      "hyperfine, by Welch's interval": peers.map(welch),
    }
    for (const [tool, verdicts] of Object.entries(readings)) {
      const half =
        ratio === 1
          ? `identical called changed ${countOf(verdicts, ...CHANGED)}`
          : `−10% found ${countOf(verdicts, 'faster')}, called slower ${countOf(verdicts, 'slower')}`
      summary[tool] = [summary[tool], half].filter(Boolean).join('; ')
    }
  }
  console.log(`Of ${trials} trials each:\n${renderFacts(summary)}`)
}

const seconds = async (work: () => unknown): Promise<number> => (await timed(work)).ms / 1000

async function overhead(): Promise<void> {
  const [own, peer]: number[][] = [[], []]
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const { samples } = await cliJson<Bench>(['bench', '--aa', '--before', '/bin/true'])
    own.push(...samples.map(({ value }) => value))
    peer.push(...hyperfine(['/bin/true'], '--shell=none', '--runs', '40')[0].samplesS)
  }
  const rowOf = (What: string, ours: number, theirs: number): Record<string, string> => ({
    What,
    Lapbook: formatSeconds(ours),
    hyperfine: formatSeconds(theirs),
  })
  const rows = [rowOf('`/bin/true`, median of 200 runs or more; hyperfine with no shell', median(own), median(peer))]
  for (const [before, after] of [
    ['sleep 0.1', 'sleep 0.09'],
    ['sleep 0.5', 'sleep 0.45'],
  ]) {
    const ours = await seconds(() => lapbook(before, after))
    const theirs = await seconds(() => hyperfine([before, after], '--warmup', '1'))
    rows.push(rowOf(`Whole command, \`${before}\` against \`${after}\`, one run`, ours, theirs))
  }
  printRows(rows, 1)
}

const [part, trials] = process.argv.slice(2)
if (part === 'simulated') await simulated(Number(trials ?? 10_000))
else if (part === 'drift') await drift(Number(trials ?? 30))
else await overhead()
