import clsx from 'clsx'
import { usePathname } from 'next/navigation'
import type { ReactNode } from 'react'
import { Link } from './link'

interface LinkTabsProps {
  label: string
  tabs: { href: string; label: string }[]
  /** What every tab keeps of the address, with its question mark. */
  query?: string
}

/** Tabs that are pages, for the foot of a PageHeader. */
export function LinkTabs({ label, tabs, query = '' }: LinkTabsProps): ReactNode {
  const pathname = usePathname()
  return (
    <nav aria-label={label} className="-mb-px flex flex-wrap gap-x-2.5 gap-y-1.5 max-sm:text-xs sm:gap-x-4 md:gap-x-5">
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href + query}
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
