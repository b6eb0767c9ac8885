import { placementEventSchemas } from '@/lib/runner/placement-events'
import { announce } from '../changes'
import { checkEvent } from '../check-event'
import { defineHandler } from '../job-handler'

export const handler = defineHandler({
  async onEvent(_, event) {
    if (event.type !== 'probed') return
    checkEvent(event, placementEventSchemas.probed)
    await announce('pods')
  },
})
