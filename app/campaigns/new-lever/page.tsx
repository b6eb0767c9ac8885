import type { Metadata } from 'next'

export { NewLever as default } from '@/components/decisions/new-lever'

export const metadata: Metadata = { title: 'New lever' }
