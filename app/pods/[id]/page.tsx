import type { Metadata } from 'next'

export { MachinePage as default } from '@/components/pods/machine-page'

export const metadata: Metadata = { title: 'Machine' }
