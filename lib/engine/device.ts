import { InputError } from '@/lib/input-error'
import { loadAddon } from './addon'
import type { DeviceInfo, PodProbe } from './report'
import { threadCount } from './session'

const OLDEST_CAPABILITY = 8

/** The first CUDA device, usable or not. */
export function describeDevice(): DeviceInfo | undefined {
  return loadAddon().describeDevice()
}

/** Why the engine cannot run on a device here, or undefined when it can. */
export function whyNoDevice(): string | undefined {
  const device = describeDevice()
  if (!device) return 'this machine has no CUDA device, or the addon was built without nvcc'
  if (Number(device.computeCapability) >= OLDEST_CAPABILITY) return undefined
  return `the ${device.name} has compute capability ${device.computeCapability}, and the engine needs ${OLDEST_CAPABILITY}.0`
}

export function probeDevice(): PodProbe {
  const obstacle = whyNoDevice()
  if (obstacle) throw new InputError(`There is no link to probe: ${obstacle}.`)
  return loadAddon().probeDevice(threadCount())
}
