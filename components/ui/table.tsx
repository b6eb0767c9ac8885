import clsx from 'clsx'
import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight } from 'lucide-react'
import type { Key, PropsWithChildren, ReactNode } from 'react'
import { formatCount, MISSING } from '@/lib/core/format'
import { Button } from './button'
import { Panel, type PanelProps } from './page'
import { WithTerms } from './term'

export interface Column<Row> {
  header: ReactNode
  /** What the header has no room to say. */
  hint?: string
  cell: (row: Row, index: number) => ReactNode
  /** Numbers go right. */
  align?: 'left' | 'right'
  /** Makes the header a button that sorts by this key. */
  sortKey?: string
  /** Takes the spare width, and cuts text that is longer. A phone, which has no pointer to show the rest, wraps it. */
  grow?: boolean
  /** It only draws what another column says, so a phone leaves it out. */
  isBar?: boolean
  /** It names the row, and heads its card. By default the first that grows does. */
  isName?: boolean
  className?: string
}

type ColumnOf = <Row>(header: ReactNode, cell: Column<Row>['cell'], className?: string) => Column<Row>

export const textColumn: ColumnOf = (header, cell, className) => ({ header, cell, className })
export const numberColumn: ColumnOf = (header, cell, className) => ({ header, cell, className, align: 'right' })
export const nameColumn: ColumnOf = (header, cell, className) => ({ header, cell, className, isName: true })
/** Takes the table's spare width. */
export const wideColumn: ColumnOf = (header, cell, className) => ({ header, cell, className, grow: true })

export const barColumn: ColumnOf = (header, cell, className = 'min-w-20') => ({ header, cell, className, isBar: true })

export interface Sort {
  key: string
  order: 'asc' | 'desc'
}

type Sorting = { sort?: Sort; onSort?: (sort: Sort) => void }

export interface TableProps<Row> extends Sorting {
  /** Names the table for a screen reader. */
  label: string
  rows: readonly Row[]
  columns: readonly Column<Row>[]
  rowKey?: (row: Row, index: number) => Key
  isSelected?: (row: Row) => boolean
  /** Its rows are records, not figures to read down a column. On a phone each is a card: its name, then the rest. */
  isList?: boolean
}

const CELL = 'px-2.5 whitespace-nowrap first:pl-3.5 last:pr-3.5'

function HeaderCell<Row>({ column, sort, onSort }: Sorting & { column: Column<Row> }): ReactNode {
  const { header, hint, sortKey, align, isBar } = column
  const order = sortKey && sort?.key === sortKey ? sort.order : undefined
  const Arrow = order === 'asc' ? ArrowUp : ArrowDown
  return (
    <th
      scope="col"
      title={hint}
      data-sorts={sortKey && onSort ? '' : undefined}
      aria-sort={order && (order === 'asc' ? 'ascending' : 'descending')}
      className={clsx(
        CELL,
        'h-8 text-xs font-medium text-muted',
        align === 'right' ? 'text-right' : 'text-left',
        isBar && 'max-md:hidden',
      )}
    >
      {sortKey && onSort ? (
        <button
          type="button"
          onClick={() => onSort({ key: sortKey, order: order === 'asc' ? 'desc' : 'asc' })}
          className={clsx('inline-flex cursor-pointer items-center gap-1 hover:text-ink', order && 'text-ink')}
        >
          {header}
          {order && <Arrow className="size-3" aria-hidden />}
        </button>
      ) : (
        <WithTerms>{header}</WithTerms>
      )}
    </th>
  )
}

function Cell<Row>({
  column,
  isName,
  children,
}: PropsWithChildren<{ column: Column<Row>; isName: boolean }>): ReactNode {
  const { header, align, grow, isBar, className } = column
  return (
    <td
      data-name={isName ? '' : undefined}
      data-label={typeof header === 'string' && !isName ? header : undefined}
      data-missing={children === MISSING ? '' : undefined}
      className={clsx(
        CELL,
        'h-8',
        align === 'right' && 'text-right',
        grow &&
          'w-full max-w-0 min-w-36 truncate max-md:py-1 max-md:whitespace-normal max-md:wrap-anywhere md:min-w-40 max-md:[&_.truncate]:whitespace-normal',
        isBar && 'max-md:hidden',
        className,
      )}
    >
      {children}
    </td>
  )
}

export function Table<Row>(props: TableProps<Row>): ReactNode {
  const { label, rows, columns, rowKey, isSelected, isList, sort, onSort } = props
  const name = columns.find(({ isName }) => isName) ?? columns.find(({ grow }) => grow)
  return (
    <div
      className="scroll-shadows relative overflow-x-auto -outline-offset-2"
      tabIndex={0}
      role="group"
      aria-label={`${label}, scrollable`}
    >
      <table aria-label={label} className={clsx('w-full', isList && 'cards-on-phone')}>
        <thead>
          <tr>
            {columns.map((column, index) => (
              <HeaderCell key={index} column={column} sort={sort} onSort={onSort} />
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, rowIndex) => (
            <tr
              key={rowKey?.(row, rowIndex) ?? rowIndex}
              className={clsx('border-t', isSelected?.(row) ? 'bg-accent/8' : 'hover:bg-hover/45')}
            >
              {columns.map((column, index) => (
                <Cell key={index} column={column} isName={column === name}>
                  {column.cell(row, rowIndex)}
                </Cell>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}

type TablePanelProps<Row> = Omit<TableProps<Row>, 'label'> &
  Pick<PanelProps, 'hint' | 'actions'> &
  PropsWithChildren<{ title?: string; label?: string }>

/** A panel that a table fills, with any children under it. The title names the table too, unless `label` does. */
export function TablePanel<Row>({ title, hint, actions, children, ...table }: TablePanelProps<Row>): ReactNode {
  return (
    <Panel title={title} hint={hint} actions={actions} flush>
      <Table label={title ?? ''} {...table} />
      {children}
    </Panel>
  )
}

interface PagerProps {
  /** Counted from 1. */
  page: number
  pageSize: number
  total: number
  onPage: (page: number) => void
}

export function Pager({ page, pageSize, total, onPage }: PagerProps): ReactNode {
  const last = Math.min(total, page * pageSize)
  const first = Math.min(last, (page - 1) * pageSize + 1)
  return (
    <nav aria-label="Pages" className="flex items-center gap-1.5 text-muted">
      <span className="mr-1.5">
        {formatCount(first)}–{formatCount(last)} of {formatCount(total)}
      </span>
      <Button aria-label="Previous page" disabled={page <= 1} onClick={() => onPage(page - 1)} icon={ChevronLeft} />
      <Button aria-label="Next page" disabled={last >= total} onClick={() => onPage(page + 1)} icon={ChevronRight} />
    </nav>
  )
}
