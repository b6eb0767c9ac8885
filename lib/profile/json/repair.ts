import type { AnomalyKind } from '../health'
import { checkDepth, parseValid, scanValid, type Scan } from './strict'

const MAX_MENDED_CHARACTERS = 1e6
const SPACE = /\s*/y
const BARE_WORD = /[\w.+-]+/y
const LITERAL = /^(-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?|true|false|null)$/
const NON_FINITE = /^[+-]?(inf|infinity|nan)$/i

/** What follows a quote that really closes a string. Any other quote is part of the text. */
const AFTER_KEY = /\s*:/y
const AFTER_MEMBER = /(?:[\s,]+"(?:[^"\\\n]|\\.){0,900}"\s*:|[\s,]*\}[\s,]*(?:["{}[\]\d-]|true|false|null|$)|[\s,]*$)/y
const AFTER_ELEMENT = /\s*(?:[,\]]|$)/y

function matchAt(pattern: RegExp, text: string, at: number): string | undefined {
  pattern.lastIndex = at
  return pattern.exec(text)?.[0]
}

export function skipSpace(text: string, at: number): number {
  return at + (matchAt(SPACE, text, at)?.length ?? 0)
}

function isEscaped(text: string, at: number): boolean {
  let backslashes = 0
  while (text[at - 1 - backslashes] === '\\') backslashes++
  return backslashes % 2 === 1
}

/** After a backslash, a quote ends the string only if a member on a new line, or a trace event's own key, follows. */
const AFTER_PATH = /\s*,(?:\s*\n\s*"[\w ]+"|\s*"(?:pid|tid|ts|dur|ph|cat|args)")\s*:/y

function findStringEnd(text: string, open: number, follower: RegExp): number {
  for (let at = text.indexOf('"', open + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    if (matchAt(isEscaped(text, at) ? AFTER_PATH : follower, text, at + 1) !== undefined) return at
  }
  return -1
}

// eslint-disable-next-line no-control-regex -- raw control characters are the fault that is repaired
const CONTROL = /[\u0000-\u001f]/g
const VALID_ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g

function repairString(body: string, repairs: Set<AnomalyKind>): string {
  const unescaped = body.includes('\\') ? body.replace(VALID_ESCAPE, '') : body
  const hasControl = unescaped.search(CONTROL) >= 0
  if (hasControl) repairs.add('control-character')
  if (unescaped.includes('"')) repairs.add('raw-quote')
  if (unescaped.includes('\\')) {
    // A writer that left one backslash raw escaped nothing, so `\n` in `torch\nn` is two characters too.
    repairs.add('bad-escape')
    return JSON.stringify(body)
  }
  if (!hasControl && !unescaped.includes('"')) return `"${body}"`
  const escape = (found: string): string => (found.length > 1 ? found : JSON.stringify(found).slice(1, -1))
  return `"${body.replace(/\\.|"/g, escape).replace(CONTROL, escape)}"`
}

/** Reads the object or array that starts at `start`, mending what profilers are known to write wrongly. */
export function scanValue(text: string, start: number, hasMore: boolean = false): Scan {
  // Mending has to guess where strings end, so valid JSON must never reach it.
  const valid = scanValid(text, start)
  return valid.outcome === 'value' || (valid.outcome === 'incomplete' && hasMore) ? valid : scanAndMend(text, start)
}

function scanAndMend(text: string, start: number): Scan {
  const repairs = new Set<AnomalyKind>()
  const closers: string[] = []
  let json = ''
  let expects: 'first' | 'next' | 'value' = 'value'
  let commas = 0

  for (let at = skipSpace(text, start); at < text.length; at = skipSpace(text, at)) {
    const character = text[at]
    const closer = closers[closers.length - 1]
    if (expects !== 'value') {
      if (character === ',') {
        commas++
        at++
        continue
      }
      const needsComma = expects === 'next' && character !== closer
      if (commas !== (needsComma ? 1 : 0)) repairs.add('stray-comma')
      commas = 0
      if (character === closer) {
        json += closers.pop()
        at++
        expects = 'next'
        if (closers.length > 0) continue
        const value = parseValid(json)
        return value === undefined ? { outcome: 'broken', at } : { outcome: 'value', value, end: at, repairs }
      }
      if (needsComma) json += ','
      expects = 'value'
      if (closer === '}') {
        if (character !== '"') return { outcome: 'broken', at }
        const end = findStringEnd(text, at, AFTER_KEY)
        if (end < 0) break
        const key = text.slice(at, end + 1)
        if (/["\\\n]/.test(key.slice(1, -1)) && parseValid(key) === undefined) return { outcome: 'broken', at }
        json += `${repairString(key.slice(1, -1), repairs)}:`
        at = text.indexOf(':', end) + 1
        continue
      }
    }

    expects = 'next'
    if (character === '{' || character === '[') {
      checkDepth(closers.push(character === '{' ? '}' : ']'))
      json += character
      at++
      expects = 'first'
    } else if (character === '"') {
      const end = findStringEnd(text, at, closer === '}' ? AFTER_MEMBER : AFTER_ELEMENT)
      if (end < 0) break
      if (end - at > MAX_MENDED_CHARACTERS) return { outcome: 'broken', at }
      json += repairString(text.slice(at + 1, end), repairs)
      at = end + 1
    } else {
      const word = matchAt(BARE_WORD, text, at) ?? ''
      if (at + word.length === text.length) break
      if (NON_FINITE.test(word)) {
        repairs.add('non-finite-number')
        json += 'null'
      } else if (LITERAL.test(word)) json += word
      else return { outcome: 'broken', at }
      at += word.length
    }
  }
  return { outcome: 'incomplete' }
}
