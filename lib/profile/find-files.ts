import { open, readdir, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { constants, gunzipSync } from 'node:zlib'
import { InputError } from '@/lib/core/errors'
import { hasWildcard, matchesWildcards } from '@/lib/core/wildcards'
import { LIMITS, overLimit } from './limits'

export interface FoundFile {
  path: string
  name: string
  size: number
}

/** Enough for `job/node-3/rank-25/trace.json`. */
const MAX_DEPTH = 3
const HEAD_BYTES = 4096

export const isHidden = (name: string): boolean => /^(\.[^.]|__MACOSX$|node_modules$)/.test(name)

async function namesIn(folder: string): Promise<string[]> {
  const { compare } = new Intl.Collator('en', { numeric: true })
  return (await readdir(folder)).filter((name) => !isHidden(name)).sort(compare)
}

/** The paths that a pattern with `*` names. */
export async function expandPattern(pattern: string): Promise<string[]> {
  if (!hasWildcard(pattern)) return [pattern]
  const found: string[] = []
  for (const folder of await expandPattern(dirname(pattern))) {
    const names = await namesIn(folder).catch(() => [])
    for (const name of names) if (matchesWildcards(basename(pattern), name)) found.push(join(folder, name))
    if (found.length > LIMITS.files) throw overLimit(pattern, LIMITS.files, 'files')
  }
  return found
}

/** The files among these paths, and in the folders among them. */
export async function filesUnder(paths: string[], source: string): Promise<FoundFile[]> {
  const files: FoundFile[] = []
  let seen = 0
  async function visit(path: string, depth: number): Promise<void> {
    if (++seen > LIMITS.files) throw overLimit(source, LIMITS.files, 'files')
    const found = await stat(path).catch(() => undefined)
    if (found?.isFile()) files.push({ path, name: basename(path), size: found.size })
    if (!found?.isDirectory() || depth === MAX_DEPTH) return
    const names = await namesIn(path).catch(() => {
      throw new InputError(`Cannot read ${path}: you may not read it.`)
    })
    for (const name of names) await visit(join(path, name), depth + 1)
  }
  for (const path of paths) await visit(path, 0)
  return files
}

/** By content. A file that cannot be read is none, and its import says why. */
export async function archiveKind(path: string): Promise<'zip' | 'tar' | undefined> {
  try {
    const file = await open(path)
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES)).finally(() => file.close())
    const stored = buffer.subarray(0, bytesRead)
    if (stored.toString('latin1', 0, 4) === 'PK\x03\x04') return 'zip'
    const head = stored[0] === 0x1f ? gunzipSync(stored, { finishFlush: constants.Z_SYNC_FLUSH }) : stored
    return /^ustar(\0| {2}\0)/.test(head.toString('latin1', 257, 265)) ? 'tar' : undefined
  } catch {
    return undefined
  }
}
