import { readFileSync } from 'node:fs'
import { gunzipSync } from 'node:zlib'
import { KinetoReader, kinetoPod } from './importers/kineto'
import { TraceClock, toNumber, type TraceEvent } from './importers/trace-event'
import { TraceTracks } from './importers/trace-tracks'
import type { Profile } from './profile'
import { SpanTableBuilder } from './span-table-builder'

export async function readProfile(path: string): Promise<Profile> {
  const bytes = readFileSync(path)
  const file = JSON.parse((bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString()) as { traceEvents: TraceEvent[] }
  const builder = new SpanTableBuilder()
  const tracks = new TraceTracks(builder)
  const kineto = new KinetoReader(builder, tracks)
  const clock = new TraceClock()
  for (const event of file.traceEvents) {
    if (event.ph === 'M') tracks.readMetadata(event)
    const role = event.ph === 'X' ? kineto.roleOf(event) : undefined
    if (role) kineto.add(role, event, clock.toNs(event.ts), Math.round(toNumber(event.dur) * 1000))
  }
  kineto.finish()
  tracks.nameThreads()
  return { format: 'kineto', spans: builder.seal(), pod: kinetoPod(file), health: builder.health.list() }
}
