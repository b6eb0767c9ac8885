import type { ReactNode } from 'react'

/** Keys, parted by spaces, and what they do. */
export type KeyHint = [keys: string, action: string]

/** A field or a dialog keeps the keys that are pressed in it. */
export function isTyping({ target }: Event): boolean {
  return (
    target instanceof Element && target.closest('input:not([type=checkbox]), textarea, select, [role=dialog]') !== null
  )
}

export function KeyList({ hints, className }: { hints: KeyHint[]; className: string }): ReactNode {
  return (
    <ul className={className}>
      {hints.map(([keys, action]) => (
        <li key={keys} className="flex items-center gap-1">
          {keys.split(' ').map((key) => (
            <kbd key={key} className="min-w-5 rounded border border-line-strong px-1 text-center text-ink">
              {key}
            </kbd>
          ))}
          <span className="ml-0.5">{action}</span>
        </li>
      ))}
    </ul>
  )
}
