import { randomLcg } from 'd3'

const random = randomLcg(3)
const ROUNDS = [25, 50, 100, 200]

/** hyperfine's export of so many commands, each run 30 times in about `seconds`. */
export function hyperfineJson(count: number, seconds: number): string {
  const results = Array.from({ length: count }, (_, index) => ({
    command: `./kernel --case ${index}`,
    times: Array.from({ length: 30 }, () => seconds * (1 + random() / 20)),
  }))
  return JSON.stringify({ results })
}

/** Result rows, four for each variant, in data sets of ten variants. */
export function ladderRows(count: number): string {
  const rows = Array.from({ length: count }, (_, index) => {
    const [variant, rounds] = [Math.floor(index / ROUNDS.length), ROUNDS[index % ROUNDS.length]]
    const fitS = 1 + (variant % 10) / 10 + rounds / (100 + 10 * (variant % 10)) + random() / 100
    return { variant: `v${variant}`, dataset: `d${Math.floor(variant / 10)}`, status: 'ok', rounds, fit_s: fitS }
  })
  return rows.map((row) => JSON.stringify(row)).join('\n')
}
