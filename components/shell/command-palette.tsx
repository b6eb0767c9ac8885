'use client'

import { Command } from 'cmdk'
import { useRouter } from 'next/navigation'
import { type ReactNode, useState } from 'react'
import { useApi } from '@/components/api/hooks'
import { formatDate } from '@/lib/format'
import { SECTIONS } from './sections'

const ACTIONS = [
  { href: '/fit', label: 'New fit' },
  { href: '/benches/new', label: 'New bench' },
  { href: '/models/new', label: 'New placement model' },
  { href: '/frontier/new', label: 'New ladder' },
  { href: '/decisions/new', label: 'New decision' },
]

/** Goes to a section, a form, a run or a decision by part of its name. */
export function CommandPalette({ onDone }: { onDone: () => void }): ReactNode {
  const router = useRouter()
  const [search, setSearch] = useState('')
  const runs =
    useApi('GET /api/runs', { search: search || undefined, pageSize: 8 }, { keepPrevious: true }).data?.runs ?? []
  const found = useApi('GET /api/decisions', { search, pageSize: 5 }, { enabled: search !== '' }).data?.decisions ?? []
  const matches = ({ label }: { label: string }): boolean => label.toLowerCase().includes(search.trim().toLowerCase())
  const groups: Record<string, { href: string; label: string; hint?: string }[]> = {
    'Go to': SECTIONS.filter(matches),
    Start: ACTIONS.filter(matches),
    Runs: runs.map((run) => ({ href: `/runs/${run.id}`, label: run.name, hint: formatDate(run.createdAt) })),
    Decisions: found.map(({ id, label, title, status }) => ({
      href: `/decisions/${id}`,
      label: `#${label} ${title}`,
      hint: status,
    })),
  }
  const hrefs = Object.values(groups).flatMap((items) => items.map(({ href }) => href))
  const [chosen, setChosen] = useState('')
  const go = (href: string): void => {
    router.push(href)
    onDone()
  }

  return (
    <Command
      label="Search"
      shouldFilter={false}
      loop
      value={hrefs.includes(chosen) ? chosen : hrefs[0]}
      onValueChange={setChosen}
    >
      <Command.Input
        autoFocus
        maxLength={200}
        value={search}
        onValueChange={setSearch}
        placeholder="A section, a run or a decision"
        className="h-8 w-full rounded-md border border-line-strong px-2 placeholder:text-muted"
      />
      <Command.List className="mt-2 max-h-96 overflow-y-auto">
        <Command.Empty className="px-2 py-4 text-muted">Nothing matches.</Command.Empty>
        {Object.entries(groups)
          .filter(([, items]) => items.length > 0)
          .map(([heading, items]) => (
            <Command.Group key={heading} heading={<p className="px-2 py-1 text-xs text-muted">{heading}</p>}>
              {items.map(({ href, label, hint }) => (
                <Command.Item
                  key={href}
                  value={href}
                  onSelect={() => go(href)}
                  className="flex h-7 cursor-pointer items-center justify-between gap-3 rounded-md px-2 data-[selected=true]:bg-hover"
                >
                  <span className="truncate">{label}</span>
                  <span className="shrink-0 text-xs text-muted">{hint}</span>
                </Command.Item>
              ))}
            </Command.Group>
          ))}
      </Command.List>
    </Command>
  )
}
