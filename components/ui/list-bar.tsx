import type { ComponentProps, ReactNode } from 'react'
import { Input } from './form'
import { Pager } from './table'

interface ListBarProps extends Omit<ComponentProps<typeof Pager>, 'onPage'> {
  /** Names the search field for a screen reader. */
  label: string
  placeholder: string
  search: string
  onChange: (change: { search?: string; page: number }) => void
  /** Further filters. */
  children: ReactNode
}

/** The search, filters and pager above a list. */
export function ListBar({ label, placeholder, search, onChange, children, ...paging }: ListBarProps): ReactNode {
  return (
    <div className="flex flex-wrap items-center gap-2">
      <Input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        className="w-72"
        maxLength={200}
        value={search}
        onChange={({ target }) => onChange({ search: target.value, page: 1 })}
      />
      {children}
      <div className="ml-auto">
        <Pager {...paging} onPage={(page) => onChange({ page })} />
      </div>
    </div>
  )
}
