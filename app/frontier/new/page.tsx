import type { Metadata } from 'next'

export { NewLadder as default } from '@/components/frontier/new-ladder'

export const metadata: Metadata = { title: 'New ladder' }
