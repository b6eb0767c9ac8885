import type { UseQueryResult } from '@tanstack/react-query'
import { useApi } from '@/components/api/hooks'
import { useSkipRounds } from '@/components/profile/runs/use-skip-rounds'
import type { Excerpt, Lap, LapId } from '@/lib/explain/explanation'
import { lapName } from '@/lib/explain/laps'
import { withPlainLoader } from '@/lib/profile/importers/vendor-names'

export function useExplanation(runId: string): UseQueryResult<Excerpt> {
  const [skipRounds] = useSkipRounds()
  return useApi(
    'GET /api/runs/{id}/explanation',
    { id: runId, skipRounds },
    { live: `run:${runId}`, keepPrevious: true },
  )
}

export const findLap = ({ laps }: Excerpt, id: LapId | null): Lap | undefined => laps.find((lap) => lap.id === id)

export const childrenOf = ({ laps }: Excerpt, { id }: Lap): Lap[] => laps.filter((lap) => lap.parent === id)

/** A lap's root, the laps on the way down, and itself. */
export function lineageOf(explanation: Excerpt, lap: Lap): Lap[] {
  const parent = findLap(explanation, lap.parent)
  return parent ? [...lineageOf(explanation, parent), lap] : [lap]
}

export const titleOf = (lap: Lap): string => (lap.parent === null ? lap.thread : withPlainLoader(lapName(lap)))
