import type { Metadata } from 'next'

export { CampaignsList as default } from '@/components/decisions/campaigns-list'

export const metadata: Metadata = { title: 'Campaigns' }
