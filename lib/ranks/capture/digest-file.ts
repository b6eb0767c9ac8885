import { measureDevices } from '@/lib/explain/device-time'
import { traceOf } from '@/lib/explain/trace'
import { withheldBy } from '@/lib/profile/health'
import type { Profile } from '@/lib/profile/profile'
import type { FileDigest, RankDigest } from '../digest'
import { mayHaveCalls } from './calls'
import { LapTimes } from './lap-times'
import { distil } from './rank-graph'
import { rankProgramsOf, type RankProgram } from './rank-program'

function digestRank(program: RankProgram): RankDigest {
  const { trace, unprofiled, profiled, lead, edges } = program
  return {
    rank: trace.table.tracks[lead.track].rank,
    process: lead.process,
    calls: program.calls.map(({ asker, ...call }) => call),
    start: lead.start,
    end: lead.end,
    edges,
    hasLoop: unprofiled.loop !== undefined,
    ...new LapTimes(program).digest(),
    graph: distil(program, unprofiled.unchanged),
    profiledGraph: profiled && distil(program, unprofiled.unchanged, profiled),
  }
}

/** Has no ranks for a capture that shows no sign of a job. */
export function digestFile(profile: Profile): FileDigest {
  const { worldSize, backend, host, subgroups, startUs } = profile.machine
  if (profile.type !== 'spans' || !((worldSize ?? 1) > 1 || mayHaveCalls(profile.spans))) return { ranks: [] }
  const fault = withheldBy(profile.health, 'price')?.sentence
  const trace = traceOf(profile.spans)
  const device = measureDevices(trace, { from: 0, to: trace.end }).totals
  return { device, ranks: rankProgramsOf(profile).map(digestRank), worldSize, backend, host, subgroups, startUs, fault }
}
