import { InputError } from '@/lib/core/errors'
import { fieldError, withLabels } from '@/lib/core/faults'
import { fieldsOf } from '@/lib/core/schema-fields'
import { tableOptionsSchema } from '@/lib/engine/data/options'
import { fitSettingsSchema } from '@/lib/engine/settings'

const FIELDS = [...fieldsOf(tableOptionsSchema), ...fieldsOf(fitSettingsSchema)]
const LABELS = Object.fromEntries(FIELDS.map(({ name, title }) => [name, title]))

/** A message of the reader or the engine, with the fit form's labels in place of flags. */
export const inFormWords = (message: string): string => withLabels(message, { ...LABELS, labels: 'Upload labels' })

/** A job's error is a text. Its field is the one that leads it, or else the first whose flag or column it names. */
export function asRefusal(message: string): InputError {
  const [lead, field] = /^(\w+)(?: and \w+)?: /.exec(message) ?? []
  if (lead && Object.hasOwn(LABELS, field)) return fieldError(field, message.slice(lead.length))
  const unquoted = message.replace(/"(?:[^"\\\n]|\\.)*"/g, '')
  const named = [...unquoted.matchAll(/ --([a-z]+)\b| (target|weight)\b/g)]
    .map((match) => match.at(1) ?? match[2])
    .find((name) => Object.hasOwn(LABELS, name))
  return named ? fieldError(named, message) : new InputError(message)
}
