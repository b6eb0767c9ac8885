'use client'

import clsx from 'clsx'
import Link from 'next/link'
import { usePathname } from 'next/navigation'
import type { ReactNode } from 'react'

/** Tabs that are pages, for the foot of a PageHeader. */
export function LinkTabs({ label, tabs }: { label: string; tabs: { href: string; label: string }[] }): ReactNode {
  const pathname = usePathname()
  return (
    <nav aria-label={label} className="-mb-px flex gap-5">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          prefetch={false}
          aria-current={pathname === tab.href ? 'page' : undefined}
          className={clsx(
            'border-b-2 pb-2 font-medium',
            pathname === tab.href ? 'border-accent' : 'border-transparent text-muted hover:text-ink',
          )}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  )
}
