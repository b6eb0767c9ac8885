import type { ReactNode } from 'react'
import { LapsView } from '@/components/explain/laps-view'

export default async function LapsPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <LapsView runId={(await params).id} />
}
