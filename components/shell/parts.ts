import type { LucideIcon } from 'lucide-react'
import type { KeyHint } from '@/components/ui/keys'

/** The side bar's groups, in the order of the loop. */
export const GROUPS = ['Profile and tune', 'Measure', 'Decide', 'More tools', 'Learn'] as const

export interface Destination {
  href: string
  label: string
  hint?: string
  /** Other words that the search finds it by, such as its command's. */
  aliases?: string
}

export interface Section extends Destination {
  group: (typeof GROUPS)[number]
  icon: LucideIcon
  /** Pressed after G, it opens the section. */
  key: string
}

export type Found = Record<string, Destination[]>

/** What a feature adds to the side bar, the search and the guide to keys. Its `shell.ts`, a `'use client'` module, exports one as `part`. */
export interface ShellPart {
  sections?: Section[]
  /** A button above the side bar's sections. That of the last feature leads. */
  mainAction?: Destination & { icon: LucideIcon }
  forms?: Destination[]
  /** By where they work. */
  keys?: Record<string, KeyHint[]>
  /** Other views of the record whose page is open, by heading. */
  nearby?: (pathname: string) => Promise<Found>
  /** Its records that match a search, by heading. */
  find?: (search: string) => Promise<Found>
}

export const MOST_FOUND = 6

export const sectionsOf = (parts: ShellPart[]): Section[] => parts.flatMap(({ sections = [] }) => sections)

export const matching = (search: string, destinations: Destination[]): Destination[] =>
  destinations.filter(({ label, aliases = '' }) => `${label}\n${aliases}`.toLowerCase().includes(search.toLowerCase()))

/** A `find` over a section's records, once something is typed. */
export function findNamed(
  heading: string,
  list: (search: string) => Promise<{ id: string; name: string }[]>,
  section = heading.toLowerCase(),
): (search: string) => Promise<Found> {
  return async (search) => {
    const records = search === '' ? [] : await list(search)
    const all = records.map(({ id, name }) => ({ href: `/${section}/${id}`, label: name }))
    return { [heading]: matching(search, all).slice(0, MOST_FOUND) }
  }
}
