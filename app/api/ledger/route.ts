import { exportLedger, importLedger } from '@/lib/server/endpoints/decisions'

export const GET = exportLedger.handle
export const POST = importLedger.handle
