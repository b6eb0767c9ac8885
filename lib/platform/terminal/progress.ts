import cliProgress from 'cli-progress'
import { printable, printNote } from './output'

export interface ProgressBar {
  update(done: number, total: number, label: string): void
  stop(): void
}

const LINE_EVERY_MS = 2000

/** For a log or a pipe: a line when something has changed, and never many. The latest comes late, but it comes. */
function progressLines(): ProgressBar {
  let last = { line: '', at: -Infinity }
  let pending: NodeJS.Timeout | undefined
  function show(line: string): void {
    clearTimeout(pending)
    if (line === last.line) return
    const waitMs = last.at + LINE_EVERY_MS - performance.now()
    if (waitMs > 0) pending = setTimeout(show, waitMs, line).unref()
    else printNote((last = { line, at: performance.now() }).line)
  }
  return { update: (done, total, label) => show(`${done}/${total} ${label}`), stop: () => clearTimeout(pending) }
}

/** A bar on stderr, which appears at the first update. */
export function progressBar(): ProgressBar {
  if (!process.stderr.isTTY) return progressLines()
  const bar = new cliProgress.SingleBar(
    {
      format: '{bar} {value}/{total} {label}',
      barsize: 28,
      stream: process.stderr,
      clearOnComplete: true,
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
