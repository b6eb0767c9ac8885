import type { Metadata } from 'next'

export { CompareResults as default } from '@/components/bench/compare-results'

export const metadata: Metadata = { title: 'Compare results' }
