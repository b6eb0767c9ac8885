import type { Metadata } from 'next'

export { BenchPage as default } from '@/components/bench/bench-page'

export const metadata: Metadata = { title: 'Bench' }
