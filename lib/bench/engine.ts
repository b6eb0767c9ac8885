/** All that benches and ladders know of the engine's settings and reports. */
import * as z from 'zod'
import { foldName } from '@/lib/core/documents/conform'
import { quote } from '@/lib/core/documents/issues'
import { InputError } from '@/lib/core/errors'
import { fieldsOf, parseInput, textFromValue, valueFromText } from '@/lib/core/schema-fields'
import { describeData, fitDataSchema } from '@/lib/engine/fit-spec'
import type { FitReport } from '@/lib/engine/report'
import { fitSettingsSchema, NODES, type FitSettings } from '@/lib/engine/settings'
import { WALL } from './design'

export const ENGINE_METRICS = ['fitS', 'ingestS', 'trainS', WALL] as const

/** Settings that may change how long a fit takes, but never its model. */
const SPEED_ONLY: (keyof FitSettings)[] = [
  'place',
  'threads',
  'profile',
  'pinnedStaging',
  'codedUpload',
  'earlyLaunch',
  'lastLevelSkip',
  'recycleBuffers',
  'identityRows',
]

/** A sample is unprofiled unless its arm says otherwise. */
export const sampleSettingsSchema = fitSettingsSchema.extend({
  profile: fitSettingsSchema.shape.profile.unwrap().default('off'),
})

const withoutDefault = (field: z.ZodType): z.ZodType =>
  field instanceof z.ZodDefault ? (field.unwrap() as z.ZodType) : field

/** Some of the engine's settings, with nothing filled in, so that they can be laid over others. */
export const settingChangesSchema = z.strictObject(
  Object.fromEntries(
    Object.entries(fitSettingsSchema.shape).map(([name, field]) => [name, withoutDefault(field).optional()]),
  ),
) as z.ZodType<Partial<FitSettings>, Partial<FitSettings>>

export const engineArmsSchema = z.strictObject({
  kind: z.literal('engine'),
  data: fitDataSchema,
  settings: settingChangesSchema.default({}).describe('what before and after share'),
  before: settingChangesSchema.default({}),
  after: settingChangesSchema.default({}),
  metric: z.enum(ENGINE_METRICS).default('fitS'),
})

export const engineSubjectSchema = engineArmsSchema
  .pick({ kind: true, data: true })
  .extend({ before: sampleSettingsSchema, after: sampleSettingsSchema })
export type EngineSubject = z.output<typeof engineSubjectSchema>

/** Shared settings with an arm's own on top. A node that the arm does not place keeps its shared side. */
export function mergeSettings(shared: Partial<FitSettings>, own: Partial<FitSettings>): FitSettings {
  const place = own.place?.all ? own.place : { ...shared.place, ...own.place }
  return parseInput(sampleSettingsSchema, { ...shared, ...own, place })
}

/** Reads `bin=host,depth=6,pinned-staging=false`: a node's name places it, and any other name is a setting. */
export function parseSettingChanges(text: string, where: string): Partial<FitSettings> {
  const fields = new Map(fieldsOf(fitSettingsSchema).map((field) => [foldName(field.name), field]))
  const changes: Record<string, unknown> = {}
  const place: Record<string, string> = {}
  const parts = text.replace(/\s*=\s*/g, '=').split(/,(?!\d{3}\b)|[;\s]/)
  for (const part of parts.filter((word) => word !== '' && word !== 'default')) {
    const [, key = part, value] = /^(?:place[=.](?=\w+=))?([^=]+)=(.*)$/.exec(part.toLowerCase()) ?? []
    const field = fields.get(foldName(key))
    const isNode = ['all', ...NODES].includes(key)
    if (value === undefined || !(isNode || field)) {
      const message = `${quote(part)} is no setting or placement. Write them like depth=6,bin=host.`
      throw new InputError(`${where}: ${message}`, { faults: [{ path: [], message }] })
    }
    if (field) changes[field.name] = valueFromText(field.type, value)
    else place[key] = value
  }
  if (Object.keys(place).length > 0) changes.place = place
  return parseInput(settingChangesSchema, changes, (path) => `${where} ${path}`)
}

/** The text that `parseSettingChanges` reads back. */
export function settingChangesText({ place, ...others }: Partial<FitSettings>): string {
  const given = Object.entries<unknown>({ ...others, ...place }).filter(([, value]) => value !== undefined)
  return textFromValue(Object.fromEntries(given))
}

const settingText = (value: FitSettings[keyof FitSettings]): string => textFromValue(value) || 'default'

function differingSettings(all: readonly FitSettings[]): (keyof FitSettings)[] {
  const names = fitSettingsSchema.keyof().options
  return names.filter((name) => all.some((settings) => settingText(settings[name]) !== settingText(all[0][name])))
}

/** What both arms change from the defaults, and what each changes alone. `mergeSettings` puts them together again. */
export function separateSettings({
  before,
  after,
}: EngineSubject): Record<'settings' | 'before' | 'after', Partial<FitSettings>> {
  const varied = differingSettings([before, after])
  const shared = differingSettings([before, sampleSettingsSchema.parse({})]).filter((name) => !varied.includes(name))
  const some = (settings: FitSettings, names: (keyof FitSettings)[]): Partial<FitSettings> =>
    Object.fromEntries(names.flatMap((name) => (settings[name] === undefined ? [] : [[name, settings[name]]])))
  return { settings: some(before, shared), before: some(before, varied), after: some(after, varied) }
}

export const growSameModel = ({ before, after }: EngineSubject): boolean =>
  differingSettings([before, after]).every((name) => SPEED_ONLY.includes(name))

/** Says of one of several sets of settings only what sets it apart. */
export function labelSettings(settings: FitSettings, among: readonly FitSettings[]): string {
  const parts = differingSettings(among).map((name) => {
    const text = settingText(settings[name])
    return name === 'place' && text !== 'default' ? text : `${name}=${text}`
  })
  return parts.join(',') || 'engine'
}

/** The data, and then each setting that both arms share and that is not the default. */
export function describeShared(subject: EngineSubject): string[] {
  const shared = Object.entries(separateSettings(subject).settings)
  return [describeData(subject.data), ...shared.map(([name, value]) => `${name}=${settingText(value)}`)]
}

/** JSON turns a metric that is no number into null. */
export function finiteMetrics({ metrics }: FitReport): Record<string, number> {
  return Object.fromEntries(
    Object.entries(metrics).filter((entry): entry is [string, number] => Number.isFinite(entry[1])),
  )
}
