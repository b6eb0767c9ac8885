import { probeDevice, whyNoDevice } from '@/lib/engine/device'
import { InputError } from '@/lib/input-error'
import type { JobContext } from './job'
import type { PlacementEvent } from './placement-events'

export function requireDevice(purpose: string): void {
  const reason = whyNoDevice()
  if (reason) throw new InputError(`${purpose} needs a GPU, but ${reason}.`)
}

export function probePod(context: JobContext): void {
  requireDevice('Probing the link')
  context.emit<PlacementEvent>({ type: 'probed', readings: probeDevice() })
}
