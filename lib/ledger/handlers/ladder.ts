import { ladderSpecSchema } from '@/lib/runner/bench/spec'
import { checkValue } from '@/lib/text/document'
import { announce } from '../changes'
import { defineHandler } from '../job-handler'

export const handler = defineHandler({
  async onStart(job) {
    checkValue(job.spec, ladderSpecSchema, 'the ladder')
    await announce('ladders')
  },
  onEvent: () => announce('ladders'),
  onEnd: () => announce('ladders'),
})
