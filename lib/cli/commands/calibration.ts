import type { Command } from 'commander'
import { formatRange } from '@/lib/decisions/amounts'
import { describeState } from '@/lib/decisions/lever'
import { calibrationQuerySchema } from '@/lib/decisions/requests'
import { formatRatio } from '@/lib/format'
import { getCalibration } from '@/lib/ledger/decisions/campaigns'
import { printResult } from '../output'
import { addSchemaOptions } from '../schema-options'
import { renderTable } from '../table'

export function define(command: Command): void {
  const readQuery = addSchemaOptions(command, calibrationQuerySchema)
  command.description('priced against measured, for every lever').action(async () => {
    const calibration = await getCalibration(readQuery())
    const { conclusion, rows } = calibration
    const table = (): string =>
      renderTable(rows, [
        { header: 'id', cell: (row) => row.id },
        { header: 'lever', cell: (row) => row.title, maxWidth: 44 },
        { header: 'priced by', cell: (row) => row.method },
        { header: 'priced', cell: (row) => formatRange(row.price), align: 'right' },
        { header: 'measured', cell: (row) => formatRange(row.measured), align: 'right' },
        { header: 'ratio', cell: (row) => formatRatio(row.ratio), align: 'right' },
        { header: 'state', cell: describeState },
      ])
    printResult(calibration, () => (rows.length > 0 ? `${conclusion}\n\n${table()}` : conclusion))
  })
}
