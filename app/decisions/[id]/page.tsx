import type { Metadata } from 'next'

export { DecisionPage as default } from '@/components/decisions/decision-page'

export const metadata: Metadata = { title: 'Decision' }
