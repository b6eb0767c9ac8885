import type { Metadata } from 'next'

export { NewModel as default } from '@/components/models/new-model'

export const metadata: Metadata = { title: 'New model' }
