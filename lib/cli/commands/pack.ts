import { basename } from 'node:path'
import type { Command } from 'commander'
import { quote } from 'shell-quote'
import { formatBytes, plural } from '@/lib/format'
import { formatOf, PACK_FOLDER, packJobs } from '@/lib/supervisor/shipping/pack'
import { checkReadable } from '@/lib/text/files'
import { addJobList } from '../job-list'
import { printNote, printResult } from '../output'
import { checkOutputFile } from '../output-file'
import { renderFacts } from '../table'

export function define(command: Command): void {
  const readJobs = addJobList(command)
  command
    .description('make one archive that runs a list of jobs on a bare Linux machine')
    .option('--out <file>', 'the archive: .tar.xz, or the larger .tar.gz', `${PACK_FOLDER}.tar.xz`)
    .option('--node <file>', 'a Node binary to pack in place of this one')
    .action(async (lines: string[], { out, node, jobs }: { out: string; node?: string; jobs?: string }) => {
      formatOf(out)
      checkOutputFile('--out', out, [jobs, node])
      if (node !== undefined) await checkReadable(node)
      const { names, bytes } = await packJobs(await readJobs(lines), out, { node, onNote: printNote })
      printResult({ archive: out, bytes, jobs: names }, () => {
        const steps = renderFacts({
          there: `tar -xf ${quote([basename(out)])} && ${PACK_FOLDER}/run events`,
          'back here': 'lapbook import events/*.ndjson',
        })
        return `Packed ${plural(names.length, 'job')} into ${out} (${formatBytes(bytes)}).\n\n${steps}`
      })
    })
}
