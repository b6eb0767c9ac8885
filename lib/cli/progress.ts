import cliProgress from 'cli-progress'
import { printable } from './output'

export interface ProgressBar {
  update(done: number, total: number, label: string): void
  stop(): void
}

/** A bar on stderr, which appears at the first update. Into a pipe it is one line every two seconds. */
export function progressBar(): ProgressBar {
  const bar = new cliProgress.SingleBar(
    {
      format: '{bar} {value}/{total}  {label}',
      barsize: 28,
      stream: process.stderr,
      clearOnComplete: true,
      noTTYOutput: true,
      notTTYSchedule: 2000,
    },
    cliProgress.Presets.shades_classic,
  )
  let started = false
  return {
    update(done, total, text) {
      const label = printable(text)
      if (!started) bar.start(total, done, { label })
      started = true
      bar.setTotal(total)
      bar.update(done, { label })
    },
    stop: () => bar.stop(),
  }
}
