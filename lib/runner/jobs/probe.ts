import { z } from 'zod'
import { defineJob } from '../job'
import { probePod } from '../probe-pod'

export const job = defineJob({ spec: z.strictObject({}), run: (_, context) => probePod(context) })
