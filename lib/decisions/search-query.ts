/** Turns what a person types into a query for SQLite's FTS5, in which none of it is syntax. */

const WORD = /[\p{L}\p{N}\p{M}]+/gu
const MOST_WORDS = 12

/** Words that many levers share, whatever they are about. */
const COMMON = new Set(
  `a an and are as at be by for from in into is it its of on or per so than that the then this to with each every all
   make use delete remove move stop keep work fast faster less more one not no up speed try again host device gpu cpu`.split(
    /\s+/,
  ),
)

/** Marks the matched words in a snippet. Neither can be in a title, and both are taken out of indexed text. */
export const MARKS = ['\u0001', '\u0002'] as const

export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? []

const phraseOf = (words: readonly string[]): string => `"${words.join(' ')}"`

/** The last word, if it may be still being typed. One letter would match nearly every word. */
export function unfinishedWord(text: string): string | undefined {
  const last = wordsOf(text).at(-1)
  return last && last.length > 1 && text.toLowerCase().endsWith(last) ? last : undefined
}

/** Every word or "phrase" must be there. `completions` are whole words that an unfinished one begins. */
export function allWordsQuery(text: string, completions: readonly string[]): string | undefined {
  const phrases = (text.match(/["“][^"”]*["”]|\S+/g) ?? []).map(wordsOf).filter((words) => words.length > 0)
  const last = phrases.pop()
  if (!last) return undefined
  const endings = unfinishedWord(text)
    ? [`${phraseOf(last)}*`, ...completions.map((word) => phraseOf([...last.slice(0, -1), word]))]
    : [phraseOf(last)]
  return [...phrases.map(phraseOf), `(${endings.join(' OR ')})`].join(' AND ')
}

export function tellingWords(text: string): string[] {
  const words = wordsOf(text)
  return [...new Set(words.filter((word) => word.length > 1 && !COMMON.has(word) && !/^\d+$/.test(word)))].slice(
    0,
    MOST_WORDS,
  )
}

export const anyWordQuery = (words: readonly string[]): string => words.map((word) => `"${word}"`).join(' OR ')

/** A snippet in parts, of which every second one matched. */
export const splitMarked = (marked: string): string[] => marked.split(new RegExp(MARKS.join('|')))

/** Whether a match is more than a stray word or two in a long text. */
export function isAlike(markedTitle: string, markedBody: string, asked: number): boolean {
  const inBody = splitMarked(markedBody).filter((_, index) => index % 2 === 1)
  const stems = new Set(inBody.map((word) => word.toLowerCase().slice(0, 3)))
  return markedTitle.includes(MARKS[0]) || stems.size >= Math.min(3, asked)
}
