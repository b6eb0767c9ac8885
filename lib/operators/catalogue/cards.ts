// Dense peaks, without sparsity. docs/internals/fixes.md names their sources.
import type { Peaks } from '../report'

export interface Card extends Peaks {
  /** The generation of its PCIe link. */
  pcie: number
  /** From Hopper on, an unaligned product falls back to the kernels of an earlier generation. */
  isHopper: boolean
}

type Row = [
  card: string,
  name: RegExp,
  gbPerS: number,
  pcie: number,
  float32: number,
  float16: number,
  tf32?: number,
  float8?: number,
  float64?: number,
]

const ROWS: Row[] = [
  ['H200 SXM', /\bH200$/, 4800, 5, 66.9, 989.4, 494.7, 1979, 67],
  ['H100 SXM', /\bH100 (80GB HBM3|SXM)/, 3350, 5, 66.9, 989.4, 494.7, 1979, 67],
  ['H100 PCIe', /\bH100 PCIe/, 2048, 5, 51.2, 756, 378, 1513, 51],
  ['A100 80GB SXM', /\bA100-SXM4?-80GB/, 2039, 4, 19.5, 312, 156, undefined, 19.5],
  ['A100 80GB PCIe', /\bA100 80GB PCIe/, 1935, 4, 19.5, 312, 156, undefined, 19.5],
  ['A100 40GB', /\bA100-(SXM4|PCIE)-40GB/, 1555, 4, 19.5, 312, 156, undefined, 19.5],
  ['L40S', /\bL40S$/, 864, 4, 91.6, 362, 183, 733],
  ['L4', /\bL4$/, 300, 4, 30.3, 121, 60, 242],
  ['A40', /\bA40$/, 696, 4, 37.4, 149.7, 74.8],
  ['A10', /\bA10$/, 600, 4, 31.2, 125, 62.5],
  ['T4', /\bT4$/, 300, 3, 8.1, 65],
  ['V100 SXM2', /\bV100-SXM2/, 900, 3, 15.7, 125, undefined, undefined, 7.8],
  ['V100 PCIe', /\bV100-PCIE/, 900, 3, 14.1, 112, undefined, undefined, 7.1],
]

/** Undefined for an unknown card, a slice of one, or a machine with several kinds. */
export function cardOf(gpus: string[] = []): Card | undefined {
  const [name = '', other] = [...new Set(gpus)]
  const row = other || name.includes('MIG') ? undefined : ROWS.find(([, pattern]) => pattern.test(name))
  if (!row) return undefined
  const [card, , gbPerS, pcie, float32, float16, tf32, float8, float64] = row
  // TF32 and bfloat16 came with the same generation.
  const known = Object.entries({ float64, float32, tf32, bfloat16: tf32 && float16, float16, float8 })
  const tflopsPerS = Object.fromEntries(known.filter(([, peak]) => peak))
  return { card, gbPerS, tflopsPerS, pcie, isHopper: card.startsWith('H') }
}

/** Cards from before Ampere, and AMD's, on which `allow_tf32` does nothing or little. */
export const lacksTf32 = (gpus: string[] = []): boolean =>
  gpus.some((name) => /\b([VP]100\w?|T4|K80|GTX|RTX 20\d\d|TITAN|Quadro|AMD|Radeon)\b/i.test(name))
