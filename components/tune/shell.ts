'use client'

import { WandSparkles } from 'lucide-react'
import { callApi } from '@/components/api/client'
import { findNamed, MOST_FOUND, type ShellPart } from '@/components/shell/parts'

export const part: ShellPart = {
  sections: [
    {
      group: 'Profile and tune',
      href: '/tunes',
      label: 'Tunes',
      aliases: 'autotune, speed up',
      icon: WandSparkles,
      key: 'u',
    },
  ],
  forms: [{ href: '/tunes/new', label: 'New tune' }],
  find: findNamed('Tunes', async (search) => (await callApi('GET /api/tunes', { search, pageSize: MOST_FOUND })).tunes),
}
