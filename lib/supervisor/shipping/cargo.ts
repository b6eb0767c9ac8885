import { existsSync } from 'node:fs'
import { lstat, mkdtemp, readdir, readlink, realpath, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { ARMS } from '@/lib/bench/design'
import { newId } from '@/lib/ids'
import { InputError } from '@/lib/input-error'
import { git, locateRepository } from '@/lib/runner/bench/git'
import { benchSpecSchema, type Subject } from '@/lib/runner/bench/spec'
import type { Copies, Tree } from '@/lib/runner/copies'
import { fileRefSchema } from '@/lib/runner/protocol'
import { checkValue } from '@/lib/text/document'
import { checkReadable } from '@/lib/text/files'
import { distinct, type Parcel, parcelOf } from './parcel'

/** The files that a job needs on a pod that cannot see this machine's. */
export interface Cargo {
  parcels: Parcel[]
  copies: Copies
}

const OWNER_EXECUTES = 0o100

/** The paths of the `{ file }` references anywhere in a spec. */
function filesOf(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return []
  const reference = 'file' in value ? fileRefSchema.safeParse(value).data : undefined
  return reference ? [reference.file] : Object.values(value).flatMap(filesOf)
}

class TreeBuilder {
  readonly parcels: Parcel[] = []
  private readonly entries = new Map<string, Tree['entries'][number]>()

  /** Adds a file, a link or a whole folder. Git's own files stay behind, and with them the history. */
  async add(source: string, path: string): Promise<void> {
    const stats = await lstat(source)
    if (stats.isSymbolicLink()) this.entries.set(path, { path, link: await readlink(source) })
    else if (stats.isDirectory()) {
      const names = (await readdir(source)).filter((name) => name !== '.git').sort()
      for (const name of names) await this.add(join(source, name), join(path, name))
    } else if (stats.isFile()) {
      const parcel = await parcelOf(source)
      this.parcels.push(parcel)
      this.entries.set(path, { path, hash: parcel.hash, executable: (stats.mode & OWNER_EXECUTES) !== 0 })
    }
  }

  /** What a recipe links is often a link itself, to data elsewhere; the data is what must travel. */
  async addLinked(top: string, folder: string, links: string[]): Promise<void> {
    for (const link of links) {
      const path = join(folder, link).replace(/\/$/, '')
      if (!existsSync(join(top, path))) throw new InputError(`Cannot ship ${join(top, path)}, which does not exist.`)
      this.entries.delete(path)
      await this.add(await realpath(join(top, path)), path)
    }
  }

  async cargo(original: string, start: string, scratch: string): Promise<Cargo> {
    const listPath = join(scratch, newId('t'))
    await writeFile(listPath, JSON.stringify({ start, entries: [...this.entries.values()] } satisfies Tree))
    const list = await parcelOf(listPath)
    return { parcels: [...this.parcels, list], copies: { [original]: list.hash } }
  }
}

async function revisionCargo(repository: string, commit: string, scratch: string): Promise<Cargo> {
  const checkout = await mkdtemp(join(scratch, 'revision-'))
  const env = { GIT_INDEX_FILE: `${checkout}.index` }
  await git(repository, ['read-tree', commit], env)
  await git(repository, ['checkout-index', '--all', `--prefix=${checkout}/`], env)
  const tree = new TreeBuilder()
  await tree.add(checkout, '')
  return tree.cargo(commit, '', scratch)
}

/** Only what git tracks or the recipe names: a folder may hold much that its owner would never send anywhere. */
async function commandsCargo(cwd: string, links: string[], scratch: string): Promise<Cargo> {
  const place = await locateRepository(cwd).catch(() => undefined)
  const { repository = cwd, folder = '' } = place ?? {}
  const tracked = place ? (await git(repository, ['ls-files', '-z', '--recurse-submodules'])).split('\0') : []
  const tree = new TreeBuilder()
  for (const path of tracked)
    if (path && existsSync(join(repository, path))) await tree.add(join(repository, path), path)
  await tree.addLinked(repository, folder, links)
  return tree.cargo(cwd, folder, scratch)
}

async function subjectCargo(subject: Subject, scratch: string): Promise<Cargo[]> {
  if (subject.kind === 'engine') return []
  if (subject.kind === 'commands') return [await commandsCargo(subject.cwd, subject.recipe.link, scratch)]
  const linked = new TreeBuilder()
  await linked.addLinked(subject.repository, subject.folder, subject.recipe.link)
  const all = [await linked.cargo(subject.repository, '', scratch)]
  for (const commit of new Set(ARMS.map((arm) => subject[arm].commit))) {
    all.push(await revisionCargo(subject.repository, commit, scratch))
  }
  return all
}

/** Some of the parcels lie in `scratch`, which must outlive their journey. */
export async function cargoOf({ kind, spec }: { kind: string; spec: unknown }, scratch: string): Promise<Cargo> {
  const all =
    kind === 'bench' ? await subjectCargo(checkValue(spec, benchSpecSchema, 'the bench').subject, scratch) : []
  for (const file of filesOf(spec)) {
    await checkReadable(file)
    const parcel = await parcelOf(file)
    all.push({ parcels: [parcel], copies: { [file]: parcel.hash } })
  }
  return {
    parcels: distinct(all.flatMap(({ parcels }) => parcels)),
    copies: Object.fromEntries(all.flatMap(({ copies }) => Object.entries(copies))),
  }
}
