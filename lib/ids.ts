import { randomBytes } from 'node:crypto'

/** A short id that is safe in a URL, a file name and a shell. The letter says what it names: `r` a run, `j` a job. */
export function newId(letter: string): string {
  return letter + randomBytes(5).toString('hex')
}
