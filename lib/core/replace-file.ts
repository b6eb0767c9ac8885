import { randomBytes } from 'node:crypto'
import { lstat, open, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'

export type FileContent = string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>

interface ReplaceOptions {
  /** Permissions. By default a file keeps those it had, and a new one gets the user's usual ones. */
  mode?: number
}

/** An open descriptor by another name, which may well lead to a plain file. */
const DESCRIPTOR = /^\/(dev\/(stdout$|stderr$|fd\/)|proc\/)/

/** Where a link leads, even if nothing is there yet. */
async function behindLinks(path: string): Promise<string> {
  const isLink = (await lstat(path).catch(() => undefined))?.isSymbolicLink()
  return isLink ? behindLinks(resolve(await realpath(dirname(path)), await readlink(path))) : path
}

/**
 * Lets `write` fill a draft beside `path`, which then takes its place in one step. So a full disk, an error or a kill
 * leaves the old file whole. A link stays a link, and a pipe or a device is written as it is.
 */
export async function replaceFileWith(
  path: string,
  write: (draft: string) => unknown,
  { mode }: ReplaceOptions = {},
): Promise<void> {
  const old = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error
  })
  if (DESCRIPTOR.test(path) || (old && !old.isFile())) return void (await write(path))
  const target = await behindLinks(path)
  const draft = join(dirname(target), `.lapbook-${randomBytes(6).toString('hex')}.part`)
  const permissions = mode ?? (old ? old.mode & 0o777 : undefined)
  const file = await open(draft, 'wx', permissions === undefined ? 0o666 : 0o600)
  try {
    await write(draft)
    if (permissions !== undefined) await file.chmod(permissions)
    // A network file system may report a full disk only now.
    await file.sync()
    await rename(draft, target)
  } finally {
    await file.close()
    await rm(draft, { force: true })
  }
}

/** Writes a file for a user: whole, or not at all. Text, bytes, or a stream of either. */
export function replaceFile(path: string, content: FileContent, options?: ReplaceOptions): Promise<void> {
  return replaceFileWith(path, (draft) => writeFile(draft, content), options)
}
