import { existsSync } from 'node:fs'
import { open, rename, stat } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { checkReadable } from '@/lib/core/documents/files'
import { InputError } from '@/lib/core/errors'
import { hashFile } from '@/lib/core/hash-file'
import { maskerFor } from '@/lib/core/secrets/masker'
import { hooked } from '@/lib/platform/installed'
import { assertWritable, ledger, transact } from '@/lib/platform/ledger/client'
import { createRun, getRun } from '@/lib/platform/ledger/runs'
import { withScratch } from '@/lib/platform/ledger/scratch'
import { removeOrphanFiles } from '@/lib/platform/ledger/stored-files'
import type { MachineFacts } from '@/lib/platform/pods/machine-facts'
import { isInsideJob, podHolder } from '@/lib/platform/pods/pod-lock'
import type { Digest } from '../hooks'
import type { Imported, ImportedRun, ImportProgress } from '../imported'
import type { Input } from '../input'
import { summaryOf, type CapturedMachine, type Profile } from '../profile'
import { writeSpans } from './span-file'
import { lastSpans, loadImport, spanFilePath, storedSummary } from './spans'

export interface ImportOptions {
  /** Names the run, and the file in messages. */
  name?: string
  example?: boolean
  /** False for a caller on whose behalf the pod is already held. */
  waitForPod?: boolean
  /** Other files come with it, and may be the other ranks of its job. */
  isAmongMany?: boolean
  /** The caller knows that the files are the ranks of one job. */
  isOneJob?: boolean
  onProgress?: (progress: ImportProgress) => void
  /** Is told of each bad file of a SOURCE whose other files make a run. */
  onFault?: (message: string) => void
}

/** Raise it in a release that reads any file otherwise than the last did: importing that file again then makes a new run. */
const READING = 2
const EXPORT_MANIFEST = 'lapbook-ledger.json'
const SMALL_BYTES = 5e6
const COURTESY_S = 5
const PROGRESS_MS = 100
const RUNNER_EVENT = /^\s*\{(?=[^\n]{0,200}"seq"\s*:)(?=[^\n]{0,200}"at"\s*:)(?=[^\n]{0,200}"type"\s*:)/m

export function refuseExport(path: string): void {
  if (existsSync(join(path, EXPORT_MANIFEST))) {
    throw new InputError(`${path} is a ledger's export. Merge it with \`lapbook ledger import\`.`)
  }
}

/** Imports a file of any format: all of it or nothing, and the same content only once for each reading. */
export async function importFile(path: string, options: ImportOptions = {}): Promise<Imported> {
  const { name = basename(path), waitForPod = true, onProgress } = options
  const found = await stat(path).catch(() => undefined)
  refuseExport(path)
  const size = found?.isFile() ? found.size : 0
  let reportedAt = 0
  function onRead(done: number): void {
    if (performance.now() - reportedAt < PROGRESS_MS) return
    reportedAt = performance.now()
    onProgress?.({ stage: 'reading', done, total: size || done })
  }

  const known = await findSameFile(path, size, options)
  if (known) return { runs: [await describeRun(known, false)], jobs: [] }
  assertWritable()
  if (waitForPod) await giveWay(size, onProgress)
  lastSpans.clear()

  const [{ readInput, withInput }, { exportReport }] = await Promise.all([
    import('../read-profile'),
    import('../job/nsys-export'),
  ])
  return withScratch((scratch) =>
    withInput(path, { name, onRead }, async (input) => {
      if (RUNNER_EVENT.test(input.head.toString('utf8', 0, 65_536))) return importJobs(input, options)
      const profile = await readInput(input, { name, scratch, exportReport })
      onProgress?.({ stage: 'explaining' })
      const { fileBytes, fileHash, contentHash } = input.hashes()
      const source = {
        name,
        example: options.example,
        isAmongMany: options.isAmongMany,
        contentHash,
        fileHash: `${fileBytes}:${fileHash}`,
      }
      return { runs: [await storeProfile(profile, source, scratch)], jobs: [] }
    }),
  )
}

/**
 * An import takes no lock, so that a stopped one holds nobody up. A small one costs a running job next to nothing; a
 * large one lets a short job, such as a fit, end first.
 */
export async function giveWay(size: number, onProgress: ImportOptions['onProgress']): Promise<void> {
  const holder = size > SMALL_BYTES && !isInsideJob() && podHolder()
  if (!holder) return
  onProgress?.({ stage: 'waiting', holder, seconds: COURTESY_S })
  for (const deadline = Date.now() + COURTESY_S * 1000; podHolder() && Date.now() < deadline;) await sleep(PROGRESS_MS)
}

/** The imports that a file need not be read again for. An example is opened only once, whichever release read it. */
const stillGood = ({ example }: ImportOptions): { reading: { gte: number } } => ({
  reading: { gte: example ? 1 : READING },
})

/** The run of this very file, found without parsing it. Only a file of a known size is read for that, and no pipe. */
async function findSameFile(path: string, size: number, options: ImportOptions): Promise<string | undefined> {
  const where = { fileHash: { startsWith: `${size}:` }, ...stillGood(options) }
  const sameSize = size > 0 ? await ledger().import.findMany({ where, select: { runId: true, fileHash: true } }) : []
  if (sameSize.length === 0) return undefined
  await checkReadable(path)
  const wanted = `${size}:${await hashFile(path)}`
  return sameSize.find(({ fileHash }) => fileHash === wanted)?.runId
}

async function importJobs(input: Input, { example }: ImportOptions): Promise<Imported> {
  const { importEvents } = await import('@/lib/platform/jobs/store/event-file')
  const before = new Set((await ledger().job.findMany({ select: { id: true } })).map(({ id }) => id))
  const imported = await importEvents(input.chunks, { name: 'Its runner events are faulty', example })
  const runs: ImportedRun[] = []
  for (const { job, runIds } of imported) for (const id of runIds) runs.push(await describeRun(id, !before.has(job.id)))
  return { runs, jobs: imported.map(({ job: { id, kind, status } }) => ({ id, kind, status })) }
}

export async function describeRun(id: string, isNew: boolean): Promise<ImportedRun> {
  const { name, kind, wallMs } = await getRun(id)
  const { spanCount, health = [] } = (await loadImport(id)) ?? {}
  return { id, name, kind, wallMs, spanCount, isNew, health }
}

interface Source {
  name: string
  example?: boolean
  isAmongMany?: boolean
  contentHash: string
  fileHash: string
}

async function storeProfile(profile: Profile, source: Source, scratch: string): Promise<ImportedRun> {
  const spanCount = profile.type === 'spans' ? profile.spans.length : 0
  const { fileHash, isAmongMany = false, ...fields } = source
  const staged = join(scratch, 'spans')
  const digests = await stageAndDigest(profile, staged, isAmongMany && (profile.machine.worldSize ?? 1) > 1)
  const { wallMs, conclusion } = digests.find((digest) => digest.wallMs !== undefined) ?? {}

  return transact(async () => {
    const where = { contentHash: source.contentHash, import: stillGood(source) }
    const twin = await ledger().run.findFirst({ where, select: { id: true } })
    if (twin) return describeRun(twin.id, false)

    await removeOrphanFiles('spans')
    const pod = machineOf(profile.machine)
    const { id } = await createRun({ ...fields, kind: profile.format, wallMs, pod })
    const summary = storedSummary.write(maskerFor().value(summaryOf(profile)))
    const data = { runId: id, fileHash, reading: READING, spanCount, summary }
    await ledger().import.create({ data, select: { runId: true } })
    for (const { store } of digests) await store(id)
    if (spanCount > 0) await rename(staged, spanFilePath(id))
    if (profile.type === 'spans') lastSpans.set(id, profile.spans)
    return { ...(await describeRun(id, true)), conclusion }
  })
}

/** Features digest a profile while it is in memory, so that no page has to load it, and while the disk takes its spans. */
async function stageAndDigest(profile: Profile, path: string, isRank: boolean): Promise<Digest[]> {
  const hooks = await hooked('digestImport')
  const digest = async (): Promise<Digest[]> =>
    (await Promise.all(hooks.map((hook) => hook(profile, isRank)))).filter((one) => one !== undefined)
  if (profile.type !== 'spans') return digest()
  const file = await open(path, 'wx', 0o600)
  try {
    await writeSpans(file, profile.spans)
    const [, digests] = await Promise.all([file.sync(), digest()])
    return digests
  } finally {
    await file.close()
  }
}

function machineOf({ host, cpu, cores, gpus, driver }: CapturedMachine): MachineFacts | undefined {
  const gpu = [...new Set(gpus)].filter(Boolean).join(', ') || undefined
  const isCount = cores !== undefined && Number.isInteger(cores) && cores > 0 && cores < 2 ** 20
  return (host ?? cpu ?? gpu) ? { hostname: host, cpu, cores: isCount ? cores : undefined, gpu, driver } : undefined
}
