import type { Metadata } from 'next'

export { PlansList as default } from '@/components/plans/plans-list'

export const metadata: Metadata = { title: 'Plans' }
