import { listMachines } from '@/lib/server/endpoints/pods'

export const GET = listMachines.handle
