import { sum } from 'simple-statistics'
import { LIMITS, overLimit } from '../limits'
import type { LapTotal } from '../profile'

export interface Bucket {
  name: string
  ms: number
  roundingMs: number
}

/** The buckets of each lap line, by its prefix without `-profile` or `-decomp`. */
export type BucketGroups = Map<string, Bucket[]>
/** Milliseconds that a clock outside the buckets measured for a whole group. */
export type GroupTotals = Partial<Record<'ingest' | 'fit', number>>

interface LapNode extends Bucket {
  children: LapNode[]
  parent?: LapNode
}

/** bonsai reads these lines from CUDA event pairs. */
const DEVICE_GROUPS = /^cuda-(round|part|resident)$/
/** Its `cuda-upload` line holds finer laps of buckets on other lines: [group, bucket, the finer laps]. */
const FINER_LAPS: [string, string, RegExp][] = [
  ['grow', 'find', /^(gpu_wait|l?find_\w+)$/],
  ['grow', 'finalize', /^fin_/],
  ['cuda', 'upload', /^(gh|\w+_stage|legacy|bins_upload)$/],
]

function roleOf(name: string): LapTotal['role'] {
  if (/(^|[_-])(wait|sync)$/i.test(name)) return 'wait'
  return /(^|[_-])(h2d|d2h|upload|download|stage|copy|memcpy)$/i.test(name) ? 'transfer' : 'work'
}

function fitsIn(parent: LapNode, children: LapNode[]): boolean {
  const slack = sum([parent, ...children].map((node) => node.roundingMs))
  return sum(children.map((node) => node.ms)) <= parent.ms + slack
}

function adopt(parent: LapNode, children: LapNode[]): void {
  parent.children = children
  for (const child of children) child.parent = parent
}

function rootOf(node: LapNode): LapNode {
  let depth = 0
  for (; node.parent; node = node.parent) if (++depth > LIMITS.lapLineDepth) throw tooDeep()
  return node
}

export const tooManyBuckets = (): Error => overLimit('The number of laps', LIMITS.buckets, 'buckets')
const tooDeep = (): Error => overLimit('The nesting of lap lines', LIMITS.lapLineDepth, 'levels')

type Roots = Map<string, LapNode>

/** A bucket that a line names twice is one lap. */
function lineAsTree(name: string, buckets: Bucket[]): LapNode {
  const merged = new Map<string, LapNode>()
  for (const bucket of buckets) {
    const { ms = 0, roundingMs = 0 } = merged.get(bucket.name) ?? {}
    merged.set(bucket.name, { ...bucket, ms: ms + bucket.ms, roundingMs: roundingMs + bucket.roundingMs, children: [] })
  }
  const root: LapNode = { name, ms: 0, roundingMs: 0, children: [] }
  adopt(root, [...merged.values()])
  return root
}

function nestFinerLaps(roots: Roots): void {
  const fine = roots.get('cuda-upload')
  if (!fine) return
  for (const [group, name, pattern] of FINER_LAPS) {
    const parent = roots.get(group)?.children.find((bucket) => bucket.name === name)
    const children = fine.children.filter((node) => pattern.test(node.name))
    if (!parent || children.length === 0 || !fitsIn(parent, children)) continue
    fine.children = fine.children.filter((node) => !pattern.test(node.name))
    adopt(parent, children)
  }
  if (fine.children.length === 0) roots.delete(fine.name)
}

/** A line whose prefix is a bucket of another line, as `grow` is of `fit`, holds that bucket's children. */
function nestLines(roots: Roots): void {
  const largest = new Map<string, LapNode>()
  for (const bucket of [...roots.values()].flatMap((root) => root.children)) {
    if (bucket.ms >= (largest.get(bucket.name)?.ms ?? 0)) largest.set(bucket.name, bucket)
  }
  for (const [name, root] of roots) {
    const parent = largest.get(name)
    if (!parent || parent.children.length > 0 || rootOf(parent) === root) continue
    // `ingest` has a `fit` bucket too, which is the bin mapper's and never holds the `fit` line.
    if (name === 'fit' && parent.parent?.name === 'ingest') continue
    adopt(parent, root.children)
    roots.delete(name)
  }
}

function flatten(node: LapNode, above: string[], marks: Pick<LapTotal, 'onDevice' | 'secondView'>): LapTotal[] {
  const path = [...above, node.name]
  if (path.length > LIMITS.lapLineDepth) throw tooDeep()
  const role = node.children.length > 0 ? 'work' : roleOf(node.name)
  const lap: LapTotal = { path, totalMs: node.ms, roundingMs: node.roundingMs, role, ...marks }
  return [lap, ...node.children.flatMap((child) => flatten(child, path, marks))]
}

export function buildLapTree(groups: BucketGroups, totals: GroupTotals): LapTotal[] {
  if (sum([...groups.values()].map(({ length }) => length)) > LIMITS.buckets) throw tooManyBuckets()
  const roots: Roots = new Map([...groups].map(([name, buckets]) => [name, lineAsTree(name, buckets)]))
  nestFinerLaps(roots)
  nestLines(roots)
  return [...roots].flatMap(([name, root]) => {
    const measured = name === 'ingest' || name === 'fit' ? totals[name] : undefined
    root.ms = Math.max(measured ?? 0, Number(sum(root.children.map((node) => node.ms)).toPrecision(15)))
    if (DEVICE_GROUPS.test(name)) return flatten(root, [], { onDevice: true })
    const repeatsOthers = name.startsWith('cuda') && (groups.has('grow') || groups.has('fit'))
    return flatten(root, [], repeatsOthers ? { secondView: true } : {})
  })
}
