'use client'

import { Diff } from 'lucide-react'
import type { ShellPart } from '@/components/shell/parts'

export const part: ShellPart = {
  sections: [{ group: 'Profile and tune', href: '/diff', label: 'Diff two runs', icon: Diff, key: 'i' }],
}
