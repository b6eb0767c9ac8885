import { describeData, fitSpecSchema } from '@/lib/runner/fit-spec'
import { parseInput } from '@/lib/schema-fields'
import { openFitRun } from '../fit-runs'
import { defineHandler } from '../job-handler'

export const handler = defineHandler({
  // The run exists from the moment of submission, so that it can be watched and cancelled while it waits.
  async onStart(job) {
    if (job.target === null) return
    const { name, data, settings } = parseInput(fitSpecSchema, job.spec)
    await openFitRun(job, { fit: 0, name: name ?? describeData(data), data, settings }, 'queued', job.createdAt)
  },
})
