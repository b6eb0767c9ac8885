import { createWriteStream } from 'node:fs'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { createGzip } from 'node:zlib'
import type { Command } from 'commander'
import { codeOf, messageOf } from '@/lib/errors'
import { InputError } from '@/lib/input-error'
import { traceOfRun } from '@/lib/ledger/spans'
import { printResult } from '../output'
import { runIdOfSource } from '../source'

export function define(command: Command): void {
  command
    .description('write a run as a Chrome trace, for Perfetto')
    .argument('<source>', "a run's id or a file")
    .option('-o, --output <file>', 'a new file, gzipped if it ends in .gz (default: standard output)')
    .action(async (source: string, { output }: { output?: string }) => {
      const runId = await runIdOfSource(source)
      const trace = Readable.from(await traceOfRun(runId))
      if (output === undefined) return pipeline(trace, process.stdout, { end: false })
      try {
        const file = createWriteStream(output, { flags: 'wx' })
        await (output.endsWith('.gz') ? pipeline(trace, createGzip({ level: 1 }), file) : pipeline(trace, file))
      } catch (error) {
        throw new InputError(`Cannot write ${output}: ${codeOf(error) === 'EEXIST' ? 'it exists' : messageOf(error)}.`)
      }
      printResult({ runId, output }, () => `Wrote ${output}. Open it at https://ui.perfetto.dev.`)
    })
}
