import type { Metadata } from 'next'

export { NewDecision as default } from '@/components/decisions/decision-form'

export const metadata: Metadata = { title: 'New decision' }
