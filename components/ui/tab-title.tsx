'use client'

import { useEffect } from 'react'

/** Names the browser's tab. A record's name arrives after its page's metadata, and tells open tabs apart. */
export function TabTitle({ title }: { title: string }): null {
  useEffect(() => {
    document.title = `${title} · Lapbook`
  }, [title])
  return null
}
