import type { z } from 'zod'
import type { JobEvent } from '@/lib/runner/protocol'
import { checkValue } from '@/lib/text/document'

/** The fields of an event, or a refusal that names it by its number. */
export function checkEvent<Schema extends z.ZodType>(event: JobEvent, schema: Schema): z.output<Schema> {
  return checkValue(event, schema, `event ${event.seq}`)
}
