'use client'

import { Timer, Upload } from 'lucide-react'
import { callApi } from '@/components/api/client'
import { MOST_FOUND, type ShellPart } from '@/components/shell/parts'
import { formatDate } from '@/lib/core/format'
import { runTabs } from './runs/run-tabs'
import { skipQuery } from './runs/use-skip-rounds'
import { TIMELINE_KEYS } from './timeline/key-hints'

export const part: ShellPart = {
  sections: [
    { group: 'Profile and tune', href: '/runs', label: 'Runs', aliases: 'profiles, traces', icon: Timer, key: 'r' },
  ],
  mainAction: { href: '/import', label: 'Import', icon: Upload },
  forms: [{ href: '/import', label: 'Import a trace', aliases: 'open, upload, profile' }],
  keys: { 'On a timeline': TIMELINE_KEYS },
  async nearby(pathname) {
    const id = /^\/runs\/([^/]+)/.exec(pathname)?.[1]
    const tabs = id ? runTabs(await callApi('GET /api/runs/{id}', { id })) : []
    const query = skipQuery(Number(new URLSearchParams(location.search).get('skip')))
    return { 'This run': tabs.map((tab) => ({ ...tab, href: tab.href + query })) }
  },
  async find(search) {
    const { runs } = await callApi('GET /api/runs', { search: search || undefined, pageSize: MOST_FOUND })
    return {
      Runs: runs.map(({ id, name, createdAt }) => ({ href: `/runs/${id}`, label: name, hint: formatDate(createdAt) })),
    }
  },
}
