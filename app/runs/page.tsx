import type { Metadata } from 'next'

export { RunsList as default } from '@/components/runs/runs-list'

export const metadata: Metadata = { title: 'Runs' }
