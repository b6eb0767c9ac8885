import {
  BookOpen,
  ChartSpline,
  Crosshair,
  Diff,
  Flag,
  Gavel,
  ListOrdered,
  type LucideIcon,
  Scale,
  Server,
  Timer,
  Workflow,
} from 'lucide-react'

export interface Section {
  href: string
  label: string
  icon: LucideIcon
  /** Pressed after G, it opens the section. */
  key: string
}

/** In the order of the loop: profile, price, bench, decide. */
export const SECTION_GROUPS: { title: string; sections: Section[] }[] = [
  {
    title: 'Profile',
    sections: [
      { href: '/runs', label: 'Runs', icon: Timer, key: 'r' },
      { href: '/diff', label: 'Diff', icon: Diff, key: 'i' },
    ],
  },
  {
    title: 'Price',
    sections: [
      { href: '/models', label: 'Models', icon: Workflow, key: 'm' },
      { href: '/plans', label: 'Plans', icon: ListOrdered, key: 'l' },
    ],
  },
  {
    title: 'Measure',
    sections: [
      { href: '/benches', label: 'Benches', icon: Scale, key: 'b' },
      { href: '/frontier', label: 'Frontier', icon: ChartSpline, key: 't' },
      { href: '/pods', label: 'Pods', icon: Server, key: 'p' },
    ],
  },
  {
    title: 'Decide',
    sections: [
      { href: '/campaigns', label: 'Campaigns', icon: Flag, key: 'c' },
      { href: '/decisions', label: 'Decisions', icon: Gavel, key: 'e' },
      { href: '/calibration', label: 'Calibration', icon: Crosshair, key: 'k' },
    ],
  },
  { title: 'Learn', sections: [{ href: '/examples', label: 'Examples', icon: BookOpen, key: 'x' }] },
]

export const SECTIONS = SECTION_GROUPS.flatMap(({ sections }) => sections)
