import { plural } from '@/lib/format'
import type { TaskGraph } from './graph'
import { firstProducer, lastProducer, type Groups } from './groups'
import { movableRange, moveTo, type Move } from './moves'
import type { Schedule } from './schedule'

const GROUPS_SHOWN = 8

export interface LongLivedGroup {
  /** Its index in the plan's groups. */
  group: number
  startsAt: string
  waitBefore: string
  /** Issue positions for which it holds its slot. */
  spansTasks: number
  advice: string
  /** The move that the advice names, if one task's move ends the group's life at the peak. */
  move?: Move
}

export interface OverBudget {
  /** The task at which pressure first peaks. */
  at: string
  excess: number
  liveGroups: number
  /** The declared demand of that task. */
  internalSlots: number
  /** The groups live at the peak, longest first. */
  longLived: LongLivedGroup[]
}

/** Turns a plan's excess back into intervals, each with a way to shorten it. */
export function diagnoseOverBudget(graph: TaskGraph, { groups, pressure }: Schedule): OverBudget {
  const span = (group: number): number => groups.waitBefore[group] - firstProducer(groups, group)
  const live = [...groups.waitBefore.keys()].filter(
    (group) => firstProducer(groups, group) <= pressure.peakAt && pressure.peakAt < groups.waitBefore[group],
  )
  const longest = live.sort((a, b) => span(b) - span(a)).slice(0, GROUPS_SHOWN)
  return {
    at: graph.ids[pressure.peakAt],
    excess: pressure.peak - graph.budget,
    liveGroups: live.length,
    internalSlots: graph.internalSlots[pressure.peakAt],
    longLived: longest.map((group) => ({
      group,
      startsAt: graph.ids[firstProducer(groups, group)],
      waitBefore: graph.ids[groups.waitBefore[group]],
      spansTasks: span(group),
      ...advise(graph, groups, group, pressure.peakAt, live),
    })),
  }
}

function advise(
  graph: TaskGraph,
  groups: Groups,
  group: number,
  peakAt: number,
  live: number[],
): { advice: string; move?: Move } {
  const { ids } = graph
  const producer = firstProducer(groups, group)
  const consumer = groups.waitBefore[group]
  // A task that is in more groups than the budget holds only takes the peak along when it moves.
  const fitsAlone = (taskOf: (other: number) => number): boolean =>
    live.filter((other) => taskOf(other) === taskOf(group)).length <= graph.budget

  const earliest = Math.max(movableRange(graph, consumer).earliest, lastProducer(groups, group) + 1)
  if (earliest <= peakAt && fitsAlone((other) => groups.waitBefore[other])) {
    return {
      advice: `Issue ${ids[consumer]} earlier, right after ${ids[earliest - 1]}.`,
      move: moveTo(graph, consumer, earliest),
    }
  }
  const latest = Math.min(movableRange(graph, producer).latest, consumer - 1)
  if (latest > peakAt && fitsAlone((other) => firstProducer(groups, other))) {
    return {
      advice: `Issue ${ids[producer]} later, just before ${ids[latest + 1]}.`,
      move: moveTo(graph, producer, latest),
    }
  }
  const queue = graph.queues[graph.queueOf[producer]]
  if (!queue.inOrder) return { advice: `Make queue ${queue.id} in order, or move ${ids[producer]} to one that is.` }
  return {
    advice: `Move ${ids[consumer]} to queue ${queue.id}, whose order keeps it after ${ids[producer]}.`,
    move: { task: ids[consumer], queue: queue.id },
  }
}

export function describeOverBudget({ at, excess, liveGroups, internalSlots }: OverBudget): string {
  const own = internalSlots > 0 ? `, and it needs ${plural(internalSlots, 'slot')} of its own` : ''
  return `${plural(excess, 'slot')} over budget at ${at}: ${plural(liveGroups, 'group is', 'groups are')} live there${own}.`
}
