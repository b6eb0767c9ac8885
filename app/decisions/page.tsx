import type { Metadata } from 'next'

export { DecisionsList as default } from '@/components/decisions/decisions-list'

export const metadata: Metadata = { title: 'Decisions' }
