import { measurementSchema, planJobSchema } from '@/lib/runner/plan/spec'
import { checkValue } from '@/lib/text/document'
import { announce } from '../changes'
import { checkEvent } from '../check-event'
import { defineHandler } from '../job-handler'
import { linkJobToGraph, saveGraph } from '../plans'

export const handler = defineHandler({
  async onStart({ id, spec, example }) {
    const { graph } = checkValue(spec, planJobSchema, 'the plan job')
    await linkJobToGraph(id, (await saveGraph(graph, { example })).id)
  },
  async onEvent(_, event) {
    if (event.type !== 'plan-measured') return
    checkEvent(event, measurementSchema)
    await announce('plans')
  },
  async onEnd() {
    await announce('plans')
  },
})
