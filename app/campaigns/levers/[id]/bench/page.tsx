import type { Metadata } from 'next'

export { LeverBench as default } from '@/components/decisions/lever-bench'

export const metadata: Metadata = { title: 'Bench it' }
