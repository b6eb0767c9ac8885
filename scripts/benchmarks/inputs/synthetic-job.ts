import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeSyntheticTrace } from './synthetic-trace'

export const STRAGGLER = 2
const [LOAD_US, SLOW_LOAD_US] = [1000, 4000]

/** Writes a trace of so many bytes for each rank of a data-parallel job, in which one rank loads its data slowly. */
export function writeSyntheticJob(folder: string, worldSize: number, bytes: number, seed = 0.25): string {
  mkdirSync(folder)
  const pathOf = (rank: number): string => join(folder, `rank-${rank}.json`)
  const job = { rank: 0, worldSize, loadUs: LOAD_US, slowestUs: SLOW_LOAD_US }
  const spans = writeSyntheticTrace(pathOf(0), { bytes }, false, seed, job)
  const usual = readFileSync(pathOf(0), 'latin1')
  for (let rank = 1; rank < worldSize; rank++)
    writeFileSync(pathOf(rank), usual.replace('"rank":0', `"rank":${rank}`), 'latin1')
  writeSyntheticTrace(pathOf(STRAGGLER), { spans }, false, seed, { ...job, rank: STRAGGLER, loadUs: SLOW_LOAD_US })
  return folder
}
