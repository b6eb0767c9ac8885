import { formatCount, formatNs, plural } from '@/lib/core/format'
import { and, capitalise, code, percent } from '@/lib/explain/findings/wording'
import type { Analysis } from './analysis'
import type { Cause } from './lap-excess'
import { SLOW_LINKS } from './thresholds'
import type { Standing } from './verdict'

const MOST_NAMED = 4

export function rangesOf(ascending: number[]): [number, number][] {
  const ranges: [number, number][] = []
  for (const rank of ascending) {
    const last = ranges.at(-1)
    if (last?.[1] === rank - 1) last[1] = rank
    else ranges.push([rank, rank])
  }
  return ranges
}

/** "rank 3", "ranks 1 and 4 to 127" */
export function nameRanks(ranks: number[]): string {
  const ranges = rangesOf(ranks.toSorted((a, b) => a - b))
  const texts = ranges.flatMap(([first, last]) =>
    last - first > 1 ? `${first} to ${last}` : [...new Set([`${first}`, `${last}`])],
  )
  const shown =
    texts.length > MOST_NAMED + 1
      ? [...texts.slice(0, MOST_NAMED), `others, ${formatCount(ranks.length)} in all`]
      : texts
  return `rank${ranks.length === 1 ? '' : 's'} ${and(shown)}`
}

export function nameCause({ path, isGap, side }: Cause): string {
  const lap = code(path.at(-1) ?? '')
  const place = path.length === 0 ? 'code outside every lap' : isGap ? `the part of ${lap} outside its laps` : lap
  return side === 'device' ? `the GPU work of ${place}` : place
}

const because = (causes: Cause[]): string => (causes.length > 0 ? `, because of ${and(causes.map(nameCause))}` : '')

export const compareCause = (cause: Cause, rank: number): string =>
  `${capitalise(nameCause(cause))} takes ${formatNs(cause.own)} on rank ${rank}, and ${formatNs(cause.usual)} on the typical rank.`

function steady(analysis: Analysis): string[] {
  const { job, verdict, lateness } = analysis
  const { unit, rounds, isPipeline } = lateness
  const rankOf = ({ place }: Standing): number => job.members[place].rank
  const [first, ...others] = verdict.stragglers
  const causes = analysis.causesOf(first)
  const inRounds = (count: number): string => `in ${plural(count, unit)} of ${formatCount(rounds.length)}`
  const peers = others.filter(({ late }) => late > first.late * 0.8)
  const verb = isPipeline ? 'is the slowest stage' : 'arrives last'
  const opening = job.missing.length > 0 ? `Of the ${plural(job.members.length, 'rank')} here, ` : ''
  const lead =
    peers.length > 0
      ? `${nameRanks([first, ...peers].map(rankOf))} arrive late ${inRounds(first.lateIn.length)}, by up to ${formatNs(first.late)}`
      : `rank ${rankOf(first)} ${verb} ${inRounds(first.lastIn.length)}, ${isPipeline ? `by ${formatNs(first.margin)}` : `${formatNs(first.margin)} late`}`
  const next = others.find((other) => !peers.includes(other))
  return [
    capitalise(`${opening}${lead}${because(causes)}.`),
    ...causes.map((cause) => compareCause(cause, rankOf(first))),
    ...(next
      ? [
          `Rank ${rankOf(next)} is late too${because(analysis.causesOf(next))}: it is ${formatNs(next.late)} behind the typical rank, and rank ${rankOf(first)} is ${formatNs(first.late)} behind.${peers.length > 0 ? '' : ` Fixing rank ${rankOf(first)} alone saves about the difference.`}`,
        ]
      : []),
  ]
}

function unknown({ job, verdict, lateness }: Analysis): string {
  const { callCount, matchedCount, members, worldSize } = job
  const here =
    job.missing.length > 0
      ? `${formatCount(members.length)} ranks of ${formatCount(worldSize)}`
      : `${formatCount(members.length)} ranks`
  const opening = `These ${here} do not show who holds the job up`
  if (callCount === 0) return `${opening}: their traces have no collectives.`
  if (verdict.doubt === 'unmatched')
    return `${opening}: only ${formatCount(matchedCount)} of their ${plural(callCount, 'call')} could be matched.`
  if (verdict.doubt === 'few')
    return `${opening}: ${plural(lateness.rounds.length, lateness.unit)} cannot tell a straggler from chance. Capture more.`
  return `${opening}: in their collectives they may be waiting for a rank that is missing.`
}

/** The answer in a sentence, and then those that support it. */
export function describeVerdict(analysis: Analysis): string[] {
  const { job, verdict, lateness, exposed } = analysis
  const { unit, rounds } = lateness
  const whole = job.hasLoop ? 'a round' : 'the run'
  const links = `${formatNs(exposed * analysis.round)}, ${percent(exposed)} of ${whole}, goes to moving bytes that no work hides`
  const also = exposed >= SLOW_LINKS && job.missing.length === 0 ? [`Besides, ${links}.`] : []
  const none = job.missing.length > 0 ? `None of the ${plural(job.members.length, 'rank')} here` : 'No rank'
  switch (verdict.kind) {
    case 'steady':
      return [...steady(analysis), ...also]
    case 'wandering': {
      const { count, by } = verdict.delayed
      const cause = analysis.commonCause()
      return [
        `The ranks take turns at arriving last: in ${plural(count, unit)} of ${formatCount(rounds.length)} one is about ${formatNs(by)} late${cause ? `, most often because of ${nameCause(cause)}` : ''}.`,
        `${none} is last steadily, so look at what each is given to do, and not at one machine.`,
        ...also,
      ]
    }
    case 'occasional': {
      const { count, by } = verdict.delayed
      const late = verdict.standings
        .filter(({ lastIn }) => lastIn.length > 0)
        .map(({ place }) => job.members[place].rank)
      const cause = analysis.commonCause()
      return [
        `${late.length === 1 ? `Rank ${late[0]}` : 'Some rank'} holds the job up now and then: in ${plural(count, unit)} of ${formatCount(rounds.length)} it is about ${formatNs(by)} late${because(cause ? [cause] : [])}.`,
        ...also,
      ]
    }
    case 'links':
      return [`${none} holds the job up, but its links do: ${links}.`]
    case 'even':
      return [
        `${none} holds the job up: they arrive together in ${plural(rounds.length - verdict.delayed.count, unit)} of ${formatCount(rounds.length)}${verdict.delayed.count > 0 ? `, and otherwise about ${formatNs(verdict.delayed.by)} apart` : ''}.`,
        `${capitalise(links)}.`,
      ]
    case 'unknown':
      return [unknown(analysis)]
  }
}

/** What the captures leave open. */
export function describeDoubts({ job }: Analysis): string[] {
  const { members, missing, clocks, callCount, matchedCount, meetings } = job
  const unaligned = members.filter((_, place) => !clocks[place].isFitted).map(({ rank }) => rank)
  const faulty = members.filter(({ fault }) => fault)
  return [
    missing.length > 0 &&
      `${capitalise(nameRanks(missing))} of ${formatCount(job.worldSize)} ${missing.length === 1 ? 'is' : 'are'} missing. A wait for a missing rank looks like moving bytes, so bandwidths are lower bounds and prices are wide.`,
    matchedCount < callCount &&
      `${formatCount(callCount - matchedCount)} of ${plural(callCount, 'call')} have no match on the other ranks, and keep their recorded length.`,
    unaligned.length > 0 && callCount > 0 && `No shared call aligns the clock of ${nameRanks(unaligned)}.`,
    members.some(({ digest }) => digest.rank === undefined) &&
      (members[0].runId === members[1].runId
        ? 'The trace does not number its ranks, so they are counted in the order of their GPUs.'
        : "The traces do not number their ranks, so the numbers are those in the files' names."),
    meetings.some(({ isInferred }) => isInferred) &&
      'The traces do not name the process group or the peer of some calls, so those are matched by their timing.',
    faulty.length > 0 &&
      `The trace of ${nameRanks(faulty.map(({ rank }) => rank))} is faulty, so prices are wide. ${faulty[0].fault}`,
  ].filter((note) => typeof note === 'string')
}
