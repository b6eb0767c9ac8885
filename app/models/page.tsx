import type { Metadata } from 'next'

export { ModelsList as default } from '@/components/models/models-list'

export const metadata: Metadata = { title: 'Models' }
