import type { Metadata } from 'next'

export { LeverPage as default } from '@/components/decisions/lever-page'

export const metadata: Metadata = { title: 'Lever' }
