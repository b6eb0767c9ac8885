// What a pod adds to a job, against a real sshd on loopback: tsx scripts/benchmarks/pods.ts
import { execFile } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { formatBytes, formatMs } from '@/lib/core/format'
import { podConfigSchema } from '@/lib/platform/pods/config'
import { PodShell } from '@/lib/platform/pods/pod-shell'
import { parcelOf } from '@/lib/platform/pods/shipping/parcel'
import { ship } from '@/lib/platform/pods/shipping/ship'
import { cliJson } from '@/lib/testing/run-cli'
import { startSshd } from '@/lib/testing/sshd'
import { enterScratchHome, medianMs, printFigures } from './harness'

const REPEATS = 5
const TABLE_BYTES = 400e6
const FIT = 'fit --synthetic 1000x5 --rounds 1'

const folder = enterScratchHome()
const sshd = await startSshd(join(folder, 'sshd'))

const timed = async (work: () => Promise<unknown>, repeats = 1): Promise<string> =>
  formatMs(await medianMs(repeats, work))

const overSsh = (script: string): Promise<unknown> =>
  promisify(execFile)('sh', ['-c', `ssh -F "$0" pod ${script}`, sshd.config], { cwd: folder })

try {
  const [table, archive] = [join(folder, 'table'), join(folder, 'jobs.tar.xz')]
  writeFileSync(table, randomBytes(TABLE_BYTES))
  const shell = new PodShell(podConfigSchema.parse({ ssh: 'pod', sshConfig: sshd.config }))
  const shipTable = async (): Promise<number> => ship(shell, [await parcelOf(table)], folder, () => undefined)
  const pack = (): Promise<unknown> => cliJson(['pack', FIT, '--out', archive])
  const add = [
    'pod',
    'add',
    'box',
    '--ssh',
    'pod',
    '--ssh-config',
    sshd.config,
    '--setup',
    'export LAPBOOK_POD_LOCK=$PWD',
  ]
  printFigures({
    '`pod add` to a bare pod': await timed(() => cliJson(add)),
    '`ssh true`': await timed(() => overSsh('true'), REPEATS),
    'A tiny fit, here': await timed(() => cliJson(FIT.split(' ')), REPEATS),
    'The same fit over SSH': await timed(() => cliJson([...FIT.split(' '), '--pod', 'box']), REPEATS),
    [`${formatBytes(TABLE_BYTES)} through \`ssh cat\`, which hashes at neither end`]: await timed(() =>
      overSsh(`'cat > ~/table' < table`),
    ),
    'Shipping that file': await timed(shipTable),
    'Shipping it again': await timed(shipTable, REPEATS),
    '`pack`, the first time': await timed(pack),
    '`pack`, again': await timed(pack),
    'Its archive': formatBytes(statSync(archive).size),
  })
} finally {
  await sshd.stop()
}
