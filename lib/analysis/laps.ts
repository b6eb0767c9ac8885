import type { Lap, LapId, TimeSplit } from './explanation'

export const SPLIT_KEYS = ['workMs', 'waitMs', 'transferMs', 'gapMs'] as const satisfies (keyof TimeSplit)[]

/** The last name of a scale's path that stands for a lap's time outside its children. */
export const GAP = '(gap)'

export const noTime = (): TimeSplit => ({ workMs: 0, waitMs: 0, transferMs: 0, gapMs: 0 })

export function emptyLap(id: LapId, parent: LapId | null, path: string[], thread: string): Lap {
  return {
    id,
    parent,
    path,
    thread,
    count: 0,
    totalMs: 0,
    childrenMs: 0,
    ...noTime(),
    inclusive: noTime(),
    deviceMs: 0,
    ownDeviceMs: 0,
    ownKernelMs: 0,
    hiddenMs: 0,
    deviceIdleMs: 0,
    copies: {},
    parts: [],
    partCount: 0,
    scaleName: '',
  }
}

export const lapName = (lap: Lap): string => lap.path[lap.path.length - 1]

export const ownMs = (lap: Lap): number => lap.totalMs - lap.childrenMs

export function rootOf(laps: Lap[], lap: Lap): Lap {
  return lap.parent === null ? lap : rootOf(laps, laps[lap.parent])
}

export function isWithin(laps: Lap[], lap: Lap, ancestor: LapId): boolean {
  return lap.id === ancestor || (lap.parent !== null && isWithin(laps, laps[lap.parent], ancestor))
}

/** Whether a path is the one that a user typed: its last names, or with a leading slash all of them. */
export function pathMatches(path: string[], text: string): boolean {
  const whole = `/${path.join('/')}`
  return text.startsWith('/') && path[0][0] !== '/' ? whole === text : whole.endsWith(`/${text}`)
}

/** Fills in what follows from the laps' own times: the inclusive split, and a name that picks out each lap. */
export function completeLaps(laps: Lap[]): Lap[] {
  for (const lap of laps.toReversed()) {
    for (const key of SPLIT_KEYS) {
      lap.inclusive[key] += lap[key]
      if (lap.parent !== null) laps[lap.parent].inclusive[key] += lap.inclusive[key]
    }
  }
  const tails = new Set<string>()
  for (const { path } of laps) for (let from = 1; from < path.length; from++) tails.add(path.slice(from).join('/'))
  for (const lap of laps) {
    const whole = lap.path.join('/')
    lap.scaleName = tails.has(whole) ? `/${whole}` : whole
  }
  return laps
}

/** The scale that deletes a lap's own host time and leaves its children be. */
export function ownHostScale(lap: Lap): string {
  return lap.childrenMs > 0 ? `host:${lap.scaleName}/${GAP}=0` : `host:${lap.scaleName}=0`
}
