import type { ReactNode } from 'react'
import { DeviceView } from '@/components/explain/device-view'

export default async function DevicePage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <DeviceView runId={(await params).id} />
}
