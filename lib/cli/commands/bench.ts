import type { Command } from 'commander'
import type { Verdict } from '@/lib/bench/report'
import { getBench } from '@/lib/ledger/benches'
import { assertDone } from '@/lib/supervisor/jobs'
import { addBenchOptions } from '../bench-options'
import { failOn, failOnOption, printBench } from '../bench-output'
import { printResult } from '../output'
import { watchJob } from '../watch-job'

export function define(command: Command): void {
  const launch = addBenchOptions(command)
  command
    .description('interleave before and after on one pod, and give a verdict')
    .addOption(failOnOption())
    .option('--markdown', 'print the report as Markdown, for a pull request')
    .addOption(command.createOption('--detach', 'queue the bench and return').conflicts(['failOn', 'markdown']))
    .action(async (flags: { failOn?: Verdict[]; markdown?: boolean; detach?: boolean }) => {
      const { id } = await launch()
      if (flags.detach) return printResult({ id }, () => `Queued bench ${id}.`)
      const job = await watchJob(id)
      // A failing arm is a result: the bench is invalid. Bad input and a stopped job are not.
      if (job.status !== 'failed' || job.badInput) assertDone(job)
      const bench = await getBench(id)
      printBench(bench, flags.markdown)
      failOn(bench.verdict, flags.failOn)
    })
}
