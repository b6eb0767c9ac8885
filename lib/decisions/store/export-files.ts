import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { create } from 'tar'
import { decodeText } from '@/lib/core/documents/decode'
import { InputError, isInputError, messageOf } from '@/lib/core/errors'
import { formatBytes } from '@/lib/core/format'
import { replaceFile, replaceFileWith } from '@/lib/core/replace-file'
import { hooked } from '@/lib/platform/installed'
import { openedLedger, transact } from '@/lib/platform/ledger/client'
import { withDatabase } from '@/lib/platform/ledger/migrate'
import { withSpareFolder } from '@/lib/platform/ledger/scratch'
import { maskerOfLedger } from '@/lib/platform/ledger/secrets/stored-secrets'
import { readTar } from '@/lib/platform/ledger/tar-reader'
import { bundleOfFiles, filesOfBundle, MANIFEST, PARTS, type Bundle, type Files } from '../export/bundle'
import { isInFolder } from '../export/folders'
import { pagesOfBundle } from '../export/pages'
import type { Exported, Merged } from '../export/wording'
import { lackingOf, mergeBundle, readBundle } from './transfer'

export const MAX_EXPORT_BYTES = 256e6
const ARCHIVE_NAME = /\.(tgz|tar\.gz)$/i
const ARCHIVE_FOLDER = 'ledger'
/** Each file is synced to the disk, which takes many at once nearly as fast as one. */
const FILES_AT_ONCE = 32

function sizeCounter(name: string): (bytes: number) => void {
  let total = 0
  return (bytes) => {
    total += bytes
    if (total > MAX_EXPORT_BYTES)
      throw new InputError(`${name} holds more than the limit of ${formatBytes(MAX_EXPORT_BYTES)}.`)
  }
}

function readFolder(folder: string, parts: string[]): Files {
  const count = sizeCounter(folder)
  const inParts = parts
    .filter((part) => existsSync(join(folder, part)))
    .flatMap((part) =>
      readdirSync(join(folder, part))
        .map((name) => `${part}/${name}`)
        .filter((path) => isInFolder(part, path)),
    )
  const paths = [MANIFEST, ...inParts].filter((path) => existsSync(join(folder, path)))
  return new Map(
    paths.map((path) => {
      count(statSync(join(folder, path)).size)
      return [path, decodeText(readFileSync(join(folder, path)), path)]
    }),
  )
}

/** Read in memory: nothing that an archive names is ever made on disk. */
async function readArchive(path: string, name: string, parts: string[]): Promise<Files> {
  const count = sizeCounter(name)
  const entries = new Map<string, Buffer[]>()
  await readTar(path, (entry) => {
    const chunks: Buffer[] = []
    count(entry.size + 512)
    if (entry.type === 'File') entries.set(entry.path, chunks)
    entry.on('data', (chunk) => chunks.push(chunk))
  }).catch((error: unknown) => {
    throw isInputError(error)
      ? error
      : new InputError(`${name} is neither a ledger's folder nor a tar archive of one (${messageOf(error)}).`)
  })
  const root = [...entries.keys()].find((inner) => basename(inner) === MANIFEST)?.slice(0, -MANIFEST.length) ?? ''
  const files: Files = new Map()
  for (const [whole, chunks] of entries) {
    const inner = whole.slice(root.length)
    if (whole.startsWith(root) && (inner === MANIFEST || parts.some((part) => isInFolder(part, inner))))
      files.set(inner, decodeText(Buffer.concat(chunks), inner))
  }
  return files
}

/** `path` is an export's folder, its manifest, or a tar archive of it. */
async function readFiles(path: string, name: string, parts: string[]): Promise<Files> {
  const found = statSync(path, { throwIfNoEntry: false })
  if (!found) throw new InputError(`Cannot read ${name}: there is no such file or folder.`)
  const folder = found.isDirectory() ? path : basename(path) === MANIFEST && dirname(path)
  return folder ? readFolder(folder, parts) : readArchive(path, name, parts)
}

function maskedBundle(files: Files, name: string): Bundle {
  const bundle = bundleOfFiles(files, name)
  // 0.1.0 exported secrets. The ledger's own records read masked, so the two still compare equal.
  return withDatabase(openedLedger().path, maskerOfLedger).learn(bundle.benches).value(bundle)
}

export async function readExport(path: string, name: string = path): Promise<Bundle> {
  return maskedBundle(await readFiles(path, name, PARTS), name)
}

export async function importLedger(path: string, name: string = path): Promise<Merged> {
  const folders = (await hooked('exportedFolders')).flat()
  const files = await readFiles(path, name, [...PARTS, ...folders.map((folder) => folder.name)])
  return transact(async () => {
    const merged = await mergeBundle(maskedBundle(files, name))
    const others: string[] = []
    for (const folder of folders) others.push(...[(await folder.merge(files)) ?? []].flat())
    return others.length > 0 ? { ...merged, others } : merged
  })
}

/** Writing over a folder that is ahead of the ledger would lose what is new in it. */
async function refuseToOverwrite(folder: string): Promise<void> {
  const found = statSync(folder, { throwIfNoEntry: false })
  if (!found) return
  if (!found.isDirectory())
    throw new InputError(`${folder} is a file. Name a folder, or an archive that ends in .tar.gz.`)
  if (!existsSync(join(folder, MANIFEST))) {
    if (readdirSync(folder).every((name) => name.startsWith('.'))) return
    throw new InputError(`${folder} has other files in it and is no ledger export. Name a new folder.`)
  }
  const lacking = Object.values(await lackingOf(await readExport(folder)))
  if (lacking.some(({ fresh, grown }) => fresh.length + grown.length > 0))
    throw new InputError(
      `${folder} has records that this ledger lacks. Merge them first: lapbook ledger import ${folder}`,
    )
}

function makeFolders(folder: string, files: Files): void {
  for (const inner of new Set([...files.keys()].map(dirname))) mkdirSync(join(folder, inner), { recursive: true })
}

async function writeFolder(folder: string, files: Files): Promise<void> {
  makeFolders(folder, files)
  const changed = [...files]
    .map(([inner, text]) => ({ path: join(folder, inner), text }))
    .filter(({ path, text }) => !existsSync(path) || readFileSync(path, 'utf8') !== text)
  for (let at = 0; at < changed.length; at += FILES_AT_ONCE) {
    await Promise.all(changed.slice(at, at + FILES_AT_ONCE).map(({ path, text }) => replaceFile(path, text)))
  }
}

/** For a folder that is only archived, so that no file need reach the disk. */
function stageFolder(folder: string, files: Files): void {
  makeFolders(folder, files)
  for (const [inner, text] of files) writeFileSync(join(folder, inner), text)
}

/** Writes the ledger, or one campaign, as a folder; or as an archive of one, if the path ends in .tar.gz. */
export async function exportLedger(path: string, campaignId?: string): Promise<Exported> {
  const bundle = await readBundle(campaignId)
  const folders = campaignId === undefined ? (await hooked('exportedFolders')).flat() : []
  const others = (await Promise.all(folders.map((folder) => folder.write()))).flatMap((inner) => [...inner])
  const files = new Map([...filesOfBundle(bundle), ...pagesOfBundle(bundle), ...others])
  if (ARCHIVE_NAME.test(path)) {
    mkdirSync(dirname(path), { recursive: true })
    await withSpareFolder(async (cwd) => {
      stageFolder(join(cwd, ARCHIVE_FOLDER), files)
      await replaceFileWith(path, (file) =>
        create({ file, cwd, gzip: true, portable: true, sync: true }, [ARCHIVE_FOLDER]),
      )
    })
  } else {
    await refuseToOverwrite(path)
    await writeFolder(path, files)
  }
  const counts = {
    campaigns: bundle.campaigns.length,
    levers: bundle.levers.length,
    decisions: bundle.decisions.length,
  }
  return { path, ...counts, others: others.length || undefined }
}
