import { formatBytes, formatCount, formatMs, MISSING } from '@/lib/core/format'
import { formatClock, formatRate, type CollectiveRow, type RankRow, type RanksReport } from './report'

/** A column, as the shell, the page and the report all show it. */
export interface TextColumn<Row> {
  header: string
  cell: (row: Row) => string
  isText?: boolean
  hint?: string
}

export const rankColumns = ({ heat, roundMs }: RanksReport): TextColumn<RankRow>[] => [
  { header: 'Rank', cell: ({ rank }) => String(rank) },
  {
    header: 'Times last',
    cell: ({ lastIn }) => formatCount(lastIn),
    hint: `In how many ${heat.unit}s it is late, and the last to arrive`,
  },
  {
    header: 'Late by',
    cell: ({ lateMs }) => (lateMs > roundMs / 1000 ? formatMs(lateMs) : MISSING),
    hint: 'Behind the typical rank; the median',
  },
  {
    header: 'Own work',
    cell: ({ workMs }) => formatMs(workMs),
    hint: 'How long its round would be with no communication',
  },
  {
    header: 'Waits for others',
    cell: ({ waitMs }) => formatMs(waitMs),
    hint: 'Time a round in collectives before the last rank is there, even where other work hides it',
  },
  { header: 'Sends data', cell: ({ movingMs }) => formatMs(movingMs), hint: 'Time a round in collectives after that' },
  { header: 'Clock offset', cell: formatClock, hint: "How far its clock is ahead of the first rank's" },
  { header: 'Late because of', cell: ({ cause }) => cause ?? '', isText: true },
]

export const COLLECTIVE_COLUMNS: TextColumn<CollectiveRow>[] = [
  { header: 'Collective', cell: ({ op }) => (op === 'send' ? 'send, recv' : op), isText: true },
  { header: 'Ranks', cell: ({ groupSize }) => formatCount(groupSize) },
  { header: 'Size', cell: ({ bytes }) => formatBytes(bytes) },
  { header: 'Calls', cell: ({ count }) => formatCount(count) },
  {
    header: 'Waits for ranks',
    cell: ({ waitMs }) => formatMs(waitMs),
    hint: 'For the last rank: the mean over calls and ranks',
  },
  { header: 'Sends data', cell: ({ movingMs }) => formatMs(movingMs), hint: 'From when the last rank is there' },
  {
    header: 'algbw',
    cell: (row) => formatRate(row.algGbPerS, row.isComplete),
    hint: 'Size over the time that it sends data, as in nccl-tests',
  },
  {
    header: 'busbw',
    cell: (row) => formatRate(row.busGbPerS, row.isComplete),
    hint: 'The same for the busiest link, as in nccl-tests',
  },
]

export const NO_SIZES =
  'Sizes and bandwidths need a trace with `record_shapes=True`, or an Nsight export with `--include-json true`.'

export const lacksSizes = ({ collectives }: RanksReport): boolean =>
  collectives.some(({ op, bytes }) => bytes === null && op !== 'barrier')

/** The latest ranks of many, in the order of their numbers. */
export function latestRanks({ members }: RanksReport, most: number): RankRow[] {
  const kept = new Set(members.toSorted((a, b) => b.lastIn - a.lastIn || b.lateMs - a.lateMs).slice(0, most))
  return members.filter((member) => kept.has(member))
}
