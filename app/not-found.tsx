import type { ReactNode } from 'react'
import { ButtonLink } from '@/components/ui/button'
import { Page } from '@/components/ui/page'
import { Empty, WHY_MISSING } from '@/components/ui/states'

export default function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <Empty title="Nothing lies at this address" action={<ButtonLink href="/runs">See the runs</ButtonLink>}>
        {WHY_MISSING}
      </Empty>
    </Page>
  )
}
