import type { Job } from '@/lib/ledger/jobs'
import { cancelJob, followJob } from '@/lib/supervisor/jobs'
import { printNote } from './output'
import { progressBar } from './progress'

const EXIT_INTERRUPTED = 130

/** Shows a job's progress until it ends. Ctrl-C cancels the job, and a second one leaves without waiting. */
export async function watchJob(id: string): Promise<Job> {
  const bar = progressBar()
  let isCancelling = false
  const onInterrupt = (): void => {
    bar.stop()
    if (isCancelling) process.exit(EXIT_INTERRUPTED)
    isCancelling = true
    printNote('Cancelling…')
    void cancelJob(id)
  }
  process.on('SIGINT', onInterrupt)
  let noted: string | null = null
  try {
    return await followJob(id, ({ activity, stepsDone, stepsTotal }) => {
      if (isCancelling || !activity) return
      if (stepsTotal) bar.update(stepsDone ?? 0, stepsTotal, activity)
      else if (activity !== noted) printNote((noted = activity))
    })
  } finally {
    process.off('SIGINT', onInterrupt)
    bar.stop()
  }
}
