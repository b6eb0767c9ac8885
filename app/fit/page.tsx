import type { Metadata } from 'next'

export { NewFit as default } from '@/components/fit/new-fit'

export const metadata: Metadata = { title: 'New fit' }
