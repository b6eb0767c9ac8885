'use client'

import { useParams } from 'next/navigation'
import { parseAsInteger, useQueryStates } from 'nuqs'
import type { ReactNode } from 'react'
import { SkipRounds } from '@/components/explain/skip-rounds'
import { useExplanation } from '@/components/explain/use-explanation'
import { ButtonLink } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { PageBody, Panel, Prose } from '@/components/ui/page'
import { Empty, Loaded } from '@/components/ui/states'
import { Table, type Column } from '@/components/ui/table'
import { WithCode } from '@/components/ui/with-code'
import { MOST_STRIPS, type RankRow, type RanksReport } from '@/lib/ranks/report'
import { COLLECTIVE_COLUMNS, lacksSizes, latestRanks, NO_SIZES, rankColumns, type TextColumn } from '@/lib/ranks/tables'
import { HeatMap } from './heat-map'
import { RankLevers } from './rank-levers'
import { RankStrips } from './rank-strips'
import { RanksAnswer } from './ranks-lead'
import { useRanks } from './use-ranks'

const MOST_ROWS = 128

function columnOf<Row>({ header, cell, isText, hint }: TextColumn<Row>): Column<Row> {
  return {
    header,
    hint,
    cell: (row) => <WithCode text={cell(row)} />,
    align: isText ? 'left' : 'right',
  }
}

function RanksTable({ runId, ranks }: { runId: string; ranks: RanksReport }): ReactNode {
  const name = ({ rank, runId: own, host }: RankRow): ReactNode => (
    <>
      {own === runId ? `Rank ${rank}` : <Link href={`/runs/${own}`}>Rank {rank}</Link>}
      {host && <span className="ml-2 text-muted">{host}</span>}
    </>
  )
  const columns = [{ header: 'Rank', cell: name, isName: true }, ...rankColumns(ranks).slice(1).map(columnOf)]
  const hint =
    ranks.count > MOST_ROWS
      ? `The ${MOST_ROWS} latest of ${ranks.count}; times are of one round`
      : 'Times are of one round, as profiled'
  return (
    <Panel title="Ranks" hint={ranks.rounds > 1 ? hint : undefined} flush>
      <Table
        isList
        label="Ranks"
        rows={latestRanks(ranks, MOST_ROWS)}
        columns={columns}
        isSelected={({ rank }) => rank === ranks.straggler}
      />
    </Panel>
  )
}

function Job({ runId, ranks }: { runId: string; ranks: RanksReport }): ReactNode {
  const [picked, pick] = useQueryStates({ round: parseAsInteger, rank: parseAsInteger })
  const { data: explanation } = useExplanation(runId)
  const { unit, columns } = ranks.heat
  const bounds: [number, number] = unit === 'round' ? [columns[0][0], columns[columns.length - 1][1]] : [0, 0]
  const round = Math.max(bounds[0], Math.min(bounds[1], picked.round ?? (bounds[0] + bounds[1] + 1) >> 1))
  const isCrowded = ranks.count > MOST_STRIPS
  const latest = latestRanks(ranks, MOST_STRIPS - Number(isCrowded)).map(({ rank }) => rank)
  const shown = [...new Set([...latest, ...(isCrowded && picked.rank !== null ? [picked.rank] : [])])]
  return (
    <>
      <RanksAnswer ranks={ranks} action={<SkipRounds rounds={explanation?.rounds ?? null} />} />
      <HeatMap
        ranks={ranks}
        round={round}
        onPick={(chosen, rank) => void pick({ round: chosen, ...(isCrowded && { rank }) })}
      />
      <RankStrips
        runId={runId}
        ranks={shown}
        count={ranks.count}
        round={round}
        bounds={bounds}
        onRound={(chosen) => void pick({ round: chosen })}
      />
      <RankLevers runId={runId} whole={ranks.rounds > 1 ? 'a round' : 'a run'} />
      {ranks.collectives.length > 0 && (
        <Panel title="Collectives" hint="Times are of one call. Bandwidths are as nccl-tests defines them" flush>
          <Table label="Collectives" rows={ranks.collectives} columns={COLLECTIVE_COLUMNS.map(columnOf)} />
          {lacksSizes(ranks) && <Prose className="border-t px-3.5 py-2 text-xs text-muted" text={NO_SIZES} />}
        </Panel>
      )}
      <RanksTable runId={runId} ranks={ranks} />
    </>
  )
}

export function RanksView(): ReactNode {
  const runId = useParams<{ id: string }>().id
  const query = useRanks(runId)
  return (
    <PageBody>
      <Loaded query={query}>
        {({ ranks, partOf }) =>
          ranks ? (
            <Job runId={runId} ranks={ranks} />
          ) : (
            <Empty
              title={partOf ? `This run is only rank ${partOf.rank}` : 'This run has one rank'}
              action={partOf && <ButtonLink href={`/runs/${partOf.runId}/ranks`}>Open its job</ButtonLink>}
            >
              To see who holds a job up, drop the traces of all its ranks together, or run `lapbook import FOLDER`.
            </Empty>
          )
        }
      </Loaded>
    </PageBody>
  )
}
