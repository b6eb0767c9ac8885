import { type Command, Option } from 'commander'
import type { z } from 'zod'
import { fieldsOf, parseInput, type SchemaField, textFromValue, valueFromText } from '@/lib/schema-fields'

const flagOf = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)

function optionFor(field: SchemaField): Option {
  const flag = flagOf(field.name)
  if (field.type === 'boolean') {
    return field.default === true
      ? new Option(`--no-${flag}`, `turn off: ${field.description}`)
      : new Option(`--${flag}`, field.description)
  }
  const value = field.choices?.join('|') ?? { integer: 'n', number: 'x', object: 'key=value,...' }[field.type] ?? 'text'
  const shownDefault = textFromValue(field.default)
  const help = shownDefault ? `${field.description} (default: ${shownDefault})` : field.description
  return new Option(`--${flag} <${value}>`, help).argParser((text, earlier: unknown) => {
    if (field.type === 'array')
      return [...((earlier as unknown[] | undefined) ?? []), valueFromText(field.itemType, text)]
    const choice = field.choices?.find((name) => name.toLowerCase() === text.toLowerCase())
    const parsed = valueFromText(field.type, choice ?? text)
    return field.type === 'object' ? { ...(earlier as object | undefined), ...(parsed as object) } : parsed
  })
}

/** Gives a command one flag for each field of a schema. Call the result in its action for the checked values. */
export function addSchemaOptions<Schema extends z.ZodType>(command: Command, schema: Schema): () => z.output<Schema> {
  const fields = fieldsOf(schema)
  for (const field of fields) command.addOption(optionFor(field))
  return () => {
    const given = fields.map(({ name }): [string, unknown] => [name, command.getOptionValue(name)])
    const values = Object.fromEntries(given.filter(([, value]) => value !== undefined))
    return parseInput(schema, values, (path) => `--${flagOf(path)}`)
  }
}
