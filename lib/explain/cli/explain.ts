import type { Command } from 'commander'
import { formatBytes, formatCount, formatMs, plural } from '@/lib/core/format'
import { describeTerms } from '@/lib/core/glossary'
import { hooked } from '@/lib/platform/installed'
import { fromOperation } from '@/lib/platform/operations/command'
import { renderFacts, renderTable } from '@/lib/platform/terminal/table'
import { runIdOfSource } from '@/lib/profile/cli/source'
import type { Profile } from '@/lib/profile/profile'
import { loadProfile } from '@/lib/profile/store/spans'
import type { CopyDirection, Explanation, Finding, Lap, UnprofiledTimes } from '../explanation'
import { KIND_LABELS } from '../findings/kinds'
import { and } from '../findings/wording'
import { COPY_WORDS, depthOf, inTreeOrder, lapName, lapWeight, SPLIT_KEYS } from '../laps'
import { getWholeExplanation } from '../operations/explanations'
import type { Section } from '../sections'

const MAX_LAPS = 40

const LAP_HEADERS = {
  totalMs: 'total',
  workMs: 'CPU work',
  waitMs: 'wait',
  transferMs: 'transfer',
  gapMs: 'gap',
  deviceMs: 'GPU work',
}

/** How a finding says what to run for its price. */
interface Pricing {
  runId: string
  inWords: (scale: string) => string
}

const unlessZero = (ms: number): string => (ms > 0 ? formatMs(ms) : '')

function describeUnprofiled({ basis, wallMs, roundMs }: UnprofiledTimes): string {
  const round = roundMs === null ? '' : `, ${formatMs(roundMs)} a round`
  const hint = basis === 'estimated' && roundMs !== null ? '; --round-ms gives the real one' : ''
  return `${formatMs(wallMs)}${round} (${basis}${hint}). Findings use this time; the table of laps is as profiled`
}

function describeRun({ wallMs, unprofiled, rounds, device }: Explanation): string {
  const copies = Object.entries(device.copies)
    .filter(([, { count }]) => count > 0)
    .map(
      ([direction, { count, bytes, ms }]) =>
        `${formatCount(count)} ${COPY_WORDS[direction as CopyDirection]}, ${formatBytes(bytes)} in ${formatMs(ms)}`,
    )
  const leftOut = rounds?.skipped ? `, the first ${rounds.skipped} left out` : ''
  const warmup =
    rounds && rounds.warmup > rounds.skipped ? `; --skip-rounds ${rounds.warmup} leaves out the warm-up` : ''
  const kernels = `${plural(device.kernelCount, 'kernel')} of ${formatMs(device.kernelMs)} in all`
  const summed = device.devices.length > 1 ? `, summed over ${device.devices.length} GPUs` : ''
  return renderFacts({
    'wall time': formatMs(wallMs),
    rounds: rounds && `${formatCount(rounds.count)}${leftOut}, median ${formatMs(rounds.medianMs)}${warmup}`,
    'no profiler': unprofiled && describeUnprofiled(unprofiled),
    GPU: device.busyMs > 0 ? `busy for ${formatMs(device.busyMs)}${summed}; ${kernels}` : null,
    copies: copies.join('; '),
  })
}

function describeFinding(
  { kind, ms, headline, detail, scales }: Finding,
  index: number,
  { runId, inWords }: Pricing,
): string {
  const quoted = scales.map((scale) => ` --scale '${scale.replaceAll("'", `'\\''`)}'`).join('')
  const lines = [`${index + 1}. ${KIND_LABELS[kind]}, ${formatMs(ms)}`, headline, detail]
  if (quoted) lines.push(`To estimate ${and(scales.map(inWords))}: lapbook price ${runId}${quoted}`)
  return lines.join('\n   ')
}

function describeLaps({ laps, device }: Explanation): string {
  const heaviest = laps.filter((lap) => lapWeight(lap) > 0).sort((a, b) => lapWeight(b) - lapWeight(a))
  const shown = inTreeOrder(heaviest.slice(0, MAX_LAPS))
  const table = renderTable(shown, [
    { header: 'lap', cell: (lap) => '  '.repeat(depthOf(lap)) + lapName(lap), maxWidth: 48 },
    { header: 'count', cell: (lap) => formatCount(lap.count), align: 'right' },
    ...(['totalMs', ...SPLIT_KEYS, 'deviceMs'] as const).map((key) => ({
      header: key === 'deviceMs' && device.devices.length > 1 ? 'all GPUs' : LAP_HEADERS[key],
      cell: (lap: Lap) => unlessZero(lap[key]),
      align: 'right' as const,
    })),
  ])
  const hidden = heaviest.length - shown.length
  return hidden > 0 ? `${table}\n${plural(hidden, 'smaller lap')} left out; --json has all.` : table
}

function describe(explanation: Explanation, sections: Section[], pricing: Pricing): string {
  const { conclusion, findings, withheld } = explanation
  const [leads, tails] = [sections.flatMap(({ lead }) => lead ?? []), sections.flatMap(({ tail }) => tail ?? [])]
  return [
    ...sections.flatMap(({ headline }) => headline ?? []),
    conclusion,
    describeRun(explanation),
    ...leads,
    ...findings.map((finding, index) => describeFinding(finding, index, pricing)),
    ...withheld,
    describeLaps(explanation),
    ...tails,
    `${describeTerms('lap', 'round', 'wait', 'gap')}\n\`lapbook glossary\` has the other words.`,
  ].join('\n\n')
}

async function sectionsOf(runId: string, skipRounds: number, roundMs?: number): Promise<Section[]> {
  let profile: Promise<Profile> | undefined
  const request = { runId, skipRounds, roundMs, load: () => (profile ??= loadProfile(runId)) }
  return Promise.all((await hooked('explainSection')).map((section) => section(request)))
}

export function define(command: Command): void {
  let sections: Section[] = []
  let inWords: Pricing['inWords'] = String
  fromOperation(
    command.argument('<source>', "a run's id, or a file, or a job's folder or files, to import").allowExcessArguments(),
    getWholeExplanation,
    {
      args: ['id'],
      resolve: async () => ({ id: await runIdOfSource(command.args) }),
      async document(explanation, { id, skipRounds, roundMs }) {
        sections = await sectionsOf(id, skipRounds, roundMs)
        inWords = (await hooked('scaleInWords'))[0]
        return sections.reduce((whole, { fields }) => ({ ...whole, ...fields }), explanation)
      },
      text: (explanation) => describe(explanation, sections, { runId: explanation.runId, inWords }),
    },
  )
}
