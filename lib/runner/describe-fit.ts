import type { Metrics } from '@/lib/engine/report'
import { NODES, type Placement } from '@/lib/engine/settings'
import { formatNumber } from '@/lib/format'

const METRIC_NAMES: Record<string, string> = { r2: 'r²', rmse: 'RMSE', mae: 'MAE', logloss: 'log loss', auc: 'AUC' }

/** Each metric's name and value, as people write them. */
export function metricTexts(metrics: Metrics): [name: string, value: string][] {
  return Object.entries(metrics).map(([key, value]) => [METRIC_NAMES[key] ?? key, formatNumber(value, 4)])
}

export function headlineMetric(metrics: Metrics): string {
  return 'r2' in metrics ? `r² ${formatNumber(metrics.r2, 4)}` : `AUC ${formatNumber(metrics.auc, 4)}`
}

export function describePlacement(placement: Placement): string {
  const onDevice = NODES.filter((node) => placement[node] === 'device')
  if (onDevice.length === 0) return 'all on the host'
  return onDevice.length === NODES.length ? 'all on the device' : `${onDevice.join(', ')} on the device`
}
