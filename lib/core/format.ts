import { BYTES, type Dimension, TIME, unitFor } from './quantities/units'

/** Numbers as people read them: three significant digits and a unit. A missing number is a dash, never zero. */

type Maybe = number | null | undefined

export const MISSING = '–'

const isMissing = (value: Maybe): value is null | undefined => value == null || !Number.isFinite(value)

const withCommas = (digits: string): string => digits.replace(/\B(?=(\d{3})+$)/g, ',')

/** Three significant digits unless told, but never fewer than the whole part has: 0.0123, 12.3, 12,345. */
export function formatNumber(value: Maybe, digits = 3): string {
  if (isMissing(value)) return MISSING
  if (value === 0) return '0'
  const rounded = value.toPrecision(digits)
  return Math.abs(Number(rounded)) >= 10 ** Math.min(digits, 21) ? formatCount(value) : rounded
}

export function formatCount(value: Maybe): string {
  return isMissing(value) ? MISSING : withCommas(String(Math.round(value)))
}

/** In the largest unit in which the value, once rounded, is at least one. */
function inUnits(value: number, dimension: Dimension): string {
  const { name, size } = unitFor(dimension, Math.abs(Number(value.toPrecision(3))))
  return `${size === 1 && Number.isInteger(value) ? formatCount(value) : formatNumber(value / size)} ${name}`
}

export function formatNs(ns: Maybe): string {
  if (isMissing(ns)) return MISSING
  // Less is what rounding leaves of a difference.
  if (Math.abs(ns) < 1e-3) return '0 ms'
  if (Math.abs(ns) >= 7200e9) return `${formatNumber(ns / 3600e9)} h`
  if (Math.abs(ns) >= 600e9) return `${formatNumber(ns / 60e9)} min`
  return inUnits(ns, TIME)
}

export const formatUs = (us: Maybe): string => formatNs(isMissing(us) ? us : us * 1e3)
export const formatMs = (ms: Maybe): string => formatNs(isMissing(ms) ? ms : ms * 1e6)
export const formatSeconds = (seconds: Maybe): string => formatNs(isMissing(seconds) ? seconds : seconds * 1e9)

export function formatBytes(bytes: Maybe): string {
  return isMissing(bytes) ? MISSING : inUnits(bytes, BYTES)
}

/** A share of one: 0.123 is "12.3%". */
export function formatPercent(share: Maybe, decimals = 1): string {
  return isMissing(share) ? MISSING : `${(share * 100).toFixed(decimals).replace(/^-(?=[0.]+$)/, '')}%`
}

export function formatRatio(ratio: Maybe): string {
  return isMissing(ratio) ? MISSING : `${formatNumber(ratio)}×`
}

/** A change, with its sign: `signed(-3, formatMs)` is "−3.00 ms". */
export function signed(value: Maybe, format: (value: number) => string): string {
  if (isMissing(value)) return MISSING
  const size = format(Math.abs(value))
  return size === format(0) ? size : (value > 0 ? '+' : '−') + size
}

/** Two formatted ends, with a unit that both have said once: "8.00 to 12.0 ms". */
export function joinRange(low: string, high: string): string {
  if (low === high) return low
  const unit = / .+$/.exec(high)?.[0] ?? ''
  return `${low.endsWith(unit) ? low.slice(0, low.length - unit.length) : low} to ${high}`
}

/** "1 run", "2,000 runs". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`
}

/** Local time to the minute, in an order that sorts: "2027-01-02 08:30". */
export function formatDate(time: Date | string | null | undefined): string {
  if (!time) return MISSING
  const date = new Date(time)
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
  return local.toISOString().slice(0, 16).replace('T', ' ')
}
