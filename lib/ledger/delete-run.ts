import { rm } from 'node:fs/promises'
import { codeOf } from '@/lib/errors'
import { InputError } from '@/lib/input-error'
import { isActive } from '@/lib/status'
import { announce } from './changes'
import { ledger, transact } from './client'
import { modelCopyPath } from './fits'
import { getRun } from './runs'
import { removeSpans } from './spans'

const FOREIGN_KEY_FAULT = 'P2003'

/** Deletes a run with its laps and model. A run that another record cites, or that is still going, stays. */
export async function deleteRun(id: string): Promise<void> {
  await transact(async () => {
    const { status, jobId } = await getRun(id)
    const job = jobId ? await ledger().job.findUnique({ where: { id: jobId } }) : null
    if (isActive(job?.status ?? status)) throw new InputError(`The job of run ${id} has not ended. Cancel it first.`)
    try {
      await ledger().run.delete({ where: { id } })
    } catch (error) {
      if (codeOf(error) === FOREIGN_KEY_FAULT)
        throw new InputError(`Run ${id} is cited by another record, so it stays.`)
      throw error
    }
    // With its last run gone, a fit's event file can be imported afresh.
    if (jobId) await ledger().job.deleteMany({ where: { id: jobId, kind: 'fit', runs: { none: {} } } })
    await announce('runs')
  })
  await removeSpans(id)
  await rm(modelCopyPath(id), { force: true })
}
