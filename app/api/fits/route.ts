import { launchFit } from '@/lib/server/endpoints/fits'

export const POST = launchFit.handle
