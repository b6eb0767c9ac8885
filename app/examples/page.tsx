import type { Metadata } from 'next'

export { ExamplesPage as default } from '@/components/examples/catalogue'

export const metadata: Metadata = { title: 'Examples' }
