import { parseAsInteger, parseAsString } from 'nuqs'
import type { ReactNode } from 'react'
import { Input } from './form'
import { Pager, TablePanel, type TableProps } from './table'

export const PAGE_SIZE = 50
/** What every searchable list keeps in its address. */
export const LIST_QUERY = { search: parseAsString.withDefault(''), page: parseAsInteger.withDefault(1) }

interface RecordListProps<Row> extends TableProps<Row> {
  placeholder: string
  query: { search: string; page: number }
  onQuery: (change: { search?: string; page: number }) => unknown
  total: number
  /** Shown in place of a table with no rows. */
  noMatch: ReactNode
  /** Further filters. */
  children: ReactNode
}

/** One page of records, under their search, filters and pager. */
export function RecordList<Row extends { id: string }>(props: RecordListProps<Row>): ReactNode {
  const { placeholder, query, onQuery, total, noMatch, children, ...table } = props
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <Input
          type="search"
          aria-label={`Search ${table.label.toLowerCase()}`}
          placeholder={placeholder}
          className="w-72 max-w-full"
          maxLength={200}
          value={query.search}
          onValue={(search) => onQuery({ search, page: 1 })}
        />
        {children}
        <div className="ml-auto">
          <Pager page={query.page} pageSize={PAGE_SIZE} total={total} onPage={(page) => onQuery({ page })} />
        </div>
      </div>
      {table.rows.length === 0 ? noMatch : <RecordTable {...table} />}
    </>
  )
}

export function RecordTable<Row extends { id: string }>(table: TableProps<Row>): ReactNode {
  return <TablePanel isList rowKey={({ id }) => id} {...table} />
}
