import { placementEventSchemas } from '@/lib/runner/placement-events'
import { checkValue } from '@/lib/text/document'
import { announce } from '../changes'
import { defineHandler } from '../job-handler'

export const handler = defineHandler({
  async onEvent(_, event) {
    if (event.type !== 'probed') return
    checkValue(event, placementEventSchemas.probed, `event ${event.seq}`)
    await announce('pods')
  },
})
