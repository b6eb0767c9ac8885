import type { Metadata } from 'next'

export { CampaignPage as default } from '@/components/decisions/campaign-page'

export const metadata: Metadata = { title: 'Campaign' }
