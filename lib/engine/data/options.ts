import { z } from 'zod'

const columnList = z.string().max(100_000).optional()

/** How to read a table. All but the target only settle what a file leaves ambiguous. Browsers may import this. */
export const tableOptionsSchema = z.strictObject({
  target: z.string().max(1000).optional().meta({
    title: 'Target',
    description: 'column to predict: its name, or its number from 0',
  }),
  ignore: columnList.meta({ title: 'Ignore', description: 'columns to leave out, with commas between' }),
  text: columnList.meta({
    title: 'Text columns',
    description: 'columns to encode as text even where they hold numbers, with commas between',
  }),
  header: z.enum(['yes', 'no']).optional().meta({
    title: 'Header',
    description: 'whether the first row names the columns; told from the file by default',
  }),
  separator: z.enum(['comma', 'semicolon', 'tab', 'pipe', 'space']).optional().meta({
    title: 'Separator',
    description: 'what stands between cells; told from the file by default',
  }),
  decimal: z.enum(['point', 'comma']).optional().meta({
    title: 'Decimal mark',
    description: 'told from the file by default',
  }),
})
export type TableOptions = z.infer<typeof tableOptionsSchema>

export interface TablePreview {
  format: 'csv' | 'parquet' | 'npy'
  columns: { name: string; kind: 'number' | 'text' }[]
  /** The first few rows, as text. */
  rows: string[][]
  /** Known only where the format states it. */
  rowCount?: number
  notes: string[]
}
