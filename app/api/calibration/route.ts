import { getCalibration } from '@/lib/server/endpoints/campaigns'

export const GET = getCalibration.handle
