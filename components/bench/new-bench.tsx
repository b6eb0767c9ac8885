'use client'

import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import { callApi } from '@/components/api/client'
import { Page } from '@/components/ui/page'
import { BenchForm } from './bench-form'

export function NewBench(): ReactNode {
  const router = useRouter()
  return (
    <Page title="New bench" parent={{ href: '/benches', label: 'Benches' }}>
      <BenchForm
        onSubmit={(request) => callApi('POST /api/benches', request).then(({ id }) => router.push(`/benches/${id}`))}
      />
    </Page>
  )
}
