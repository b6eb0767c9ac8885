'use client'

import type { ReactNode } from 'react'
import { Page } from '@/components/ui/page'
import { Failed } from '@/components/ui/states'

export default function PageError({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  return (
    <Page title="This page failed">
      <Failed error={error} retry={reset} />
    </Page>
  )
}
