import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ApiOutput } from '@/components/api/types'
import { Badge } from '@/components/ui/badge'
import { Link } from '@/components/ui/link'
import { nameColumn, numberColumn, TablePanel, textColumn, wideColumn, type Column } from '@/components/ui/table'
import { formatCount, formatDate, formatPercent, MISSING, plural } from '@/lib/core/format'
import { formatGauge, type GaugeName } from '@/lib/machines/spread'
import { machineName } from '@/lib/machines/wording'

export type UsedMachine = ApiOutput<'GET /api/machines/{id}'>

export function GaugeValue({ machine, gauge }: { machine: UsedMachine; gauge: GaugeName }): ReactNode {
  const text = formatGauge(gauge, machine.probe?.link[gauge])
  const flag = machine.flags.find((one) => one.gauge === gauge)
  if (!flag) return text
  return (
    <span className="font-medium text-bad" title={flag.sentence}>
      <TriangleAlert className="mr-1 inline size-3.5 align-[-2px]" role="img" aria-label="much slower than others" />
      {text}
    </span>
  )
}

export function NoiseFloor({ machine: { noiseFloor } }: { machine: UsedMachine }): ReactNode {
  if (!noiseFloor) return MISSING
  return (
    <Link href={`/benches/${noiseFloor.benchId}`} title="The bench that found it">
      {formatPercent(noiseFloor.effect)}
    </Link>
  )
}

export const reachedBy = ({ targets }: UsedMachine): string => targets.map((name) => name ?? 'imported').join(', ')

const gaugeColumn = (header: string, gauge: GaugeName): Column<UsedMachine> =>
  numberColumn(header, (machine) => <GaugeValue machine={machine} gauge={gauge} />)

const COLUMNS: Column<UsedMachine>[] = [
  nameColumn('Machine', (machine) => (
    <span className="flex items-center gap-2">
      <Link href={`/pods/${machine.id}`} className="link max-w-36 truncate">
        {machineName(machine)}
      </Link>
      {machine.flags.length > 0 && <Badge tone="bad">slow</Badge>}
      {machine.example && <Badge>example</Badge>}
    </span>
  )),
  textColumn('Pod', reachedBy, 'max-w-28 truncate text-muted'),
  wideColumn('Hardware', ({ gpu, cpu, cores }) =>
    [gpu ?? cpu, cores && plural(cores, 'core')].filter(Boolean).join(', '),
  ),
  gaugeColumn('Sync', 'syncLatencyS'),
  gaugeColumn('To GPU', 'pinnedUp'),
  gaugeColumn('From GPU', 'pinnedDown'),
  numberColumn('Noise floor', (machine) => <NoiseFloor machine={machine} />),
  numberColumn('Jobs', ({ jobCount }) => formatCount(jobCount)),
  numberColumn('Last used', ({ lastUsedAt }) => formatDate(lastUsedAt), 'text-muted'),
]

export function MachinesTable({ machines }: { machines: UsedMachine[] }): ReactNode {
  const hint = 'one row for each boot; copy speeds are from pinned memory'
  return (
    <TablePanel
      isList
      title="Machines that ran jobs"
      label="Machines"
      hint={hint}
      rows={machines}
      rowKey={({ id }) => id}
      columns={COLUMNS}
    />
  )
}
