import type { AnomalyKind } from '../health'
import { LIMITS, overLimit } from '../limits'

export type Scan =
  | { outcome: 'value'; value: unknown; end: number; repairs: Set<AnomalyKind> }
  | { outcome: 'broken'; at: number }
  | { outcome: 'incomplete' }

/** With microseconds since 1970, a double has no room for nanoseconds. As a string, a time keeps them. */
const LONG_TIMESTAMPS = /("ts"\s*:\s*)(\d{14,}\.\d+)/g

/** Undefined unless the text is valid as it stands. */
export function parseValid(text: string): unknown {
  try {
    return JSON.parse(text.replace(LONG_TIMESTAMPS, '$1"$2"'))
  } catch {
    return undefined
  }
}

/** The same for text that has not been scanned, and so only if it is too short to nest past the limit. */
export function parseQuickly(text: string): unknown {
  return text.length > 2 * LIMITS.jsonDepth ? undefined : parseValid(text)
}

export function checkDepth(depth: number): void {
  if (depth > LIMITS.jsonDepth) throw overLimit('The nesting of its JSON', LIMITS.jsonDepth, 'levels')
}

/** The next character that cannot be part of a number, a literal or the punctuation between them. */
const NEXT_MARK = /[^\s\d,:.+\-Eaeflnrstu]/g
const STRING_MARK = /["\\\n]/g

function search(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from
  return pattern.test(text) ? pattern.lastIndex - 1 : text.length
}

/** Reads the valid object or array that starts at `start`. A stray quote shows within a few characters. */
export function scanValid(text: string, start: number): Scan {
  let depth = 0
  for (let at = search(NEXT_MARK, text, start); at < text.length; at = search(NEXT_MARK, text, at + 1)) {
    const mark = text[at]
    if (mark === '"') {
      at = search(STRING_MARK, text, at + 1)
      while (text[at] === '\\') at = search(STRING_MARK, text, at + 2)
      if (text[at] === '\n') return { outcome: 'broken', at }
    } else if (mark === '{' || mark === '[') checkDepth(++depth)
    else if (mark !== '}' && mark !== ']') return { outcome: 'broken', at }
    else if (--depth === 0) {
      const value = parseValid(text.slice(start, at + 1))
      return value === undefined
        ? { outcome: 'broken', at }
        : { outcome: 'value', value, end: at + 1, repairs: new Set() }
    }
  }
  return { outcome: 'incomplete' }
}
