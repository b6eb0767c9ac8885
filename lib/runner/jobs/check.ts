import { z } from 'zod'
import { whyNoDevice } from '@/lib/engine/device'
import { defineJob } from '../job'
import { probePod } from '../probe-pod'

/** Meets a machine: every job sends its fingerprint, and this one also probes the GPU if there is one. */
export const job = defineJob({
  spec: z.strictObject({}),
  run(_, context) {
    if (!whyNoDevice()) probePod(context)
  },
})
