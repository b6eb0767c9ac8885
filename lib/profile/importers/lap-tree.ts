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

const tooDeep = (): Error => overLimit('The nesting of lap lines', LIMITS.lapLineDepth, 'levels')

/** A line whose prefix is a bucket of another line, as `grow` is of `fit`, holds that bucket's children. */
export function buildLapTree(groups: BucketGroups, totals: GroupTotals): LapTotal[] {
  const roots = new Map<string, LapNode>()
  const buckets = new Map<string, LapNode>()
  for (const [name, members] of groups) {
    const merged = new Map<string, LapNode>()
    for (const bucket of members) {
      const node = merged.get(bucket.name) ?? { name: bucket.name, ms: 0, roundingMs: 0, children: [] }
      merged.set(bucket.name, { ...node, ms: node.ms + bucket.ms, roundingMs: node.roundingMs + bucket.roundingMs })
    }
    const root: LapNode = { name, ms: 0, roundingMs: 0, children: [] }
    adopt(root, [...merged.values()])
    roots.set(name, root)
    for (const node of root.children) buckets.set(`${name}\n${node.name}`, node)
  }

  const fine = roots.get('cuda-upload')
  for (const [group, name, pattern] of FINER_LAPS) {
    const parent = buckets.get(`${group}\n${name}`)
    const children = fine?.children.filter((node) => pattern.test(node.name)) ?? []
    if (!fine || !parent || !fitsIn(parent, children)) continue
    fine.children = fine.children.filter((node) => !pattern.test(node.name))
    adopt(parent, children)
  }

  const largest = new Map<string, LapNode>()
  for (const node of buckets.values()) if (node.ms >= (largest.get(node.name)?.ms ?? 0)) largest.set(node.name, node)
  for (const [name, root] of roots) {
    const parent = largest.get(name)
    // The `fit` bucket of `ingest` is the mapper's, and far too short to hold the `fit` line.
    const canHold =
      parent && parent.ms * 1.25 + parent.roundingMs >= sum(root.children.map((node) => node.ms - node.roundingMs))
    if (root.children.length === 0) roots.delete(name)
    else if (canHold && parent.children.length === 0 && rootOf(parent) !== root) {
      adopt(parent, root.children)
      roots.delete(name)
    }
  }

  const laps: LapTotal[] = []
  function flatten(node: LapNode, above: string[], marks: Pick<LapTotal, 'onDevice' | 'secondView'>): void {
    const path = [...above, node.name]
    if (path.length > LIMITS.lapLineDepth) throw tooDeep()
    const role = node.children.length > 0 ? 'work' : roleOf(node.name)
    laps.push({ path, totalMs: node.ms, roundingMs: node.roundingMs, role, ...marks })
    for (const child of node.children) flatten(child, path, marks)
  }
  for (const [name, root] of roots) {
    const measured = name === 'ingest' || name === 'fit' ? totals[name] : undefined
    root.ms = Math.max(measured ?? 0, Number(sum(root.children.map((node) => node.ms)).toPrecision(15)))
    const repeatsOthers = name.startsWith('cuda') && (groups.has('grow') || groups.has('fit'))
    flatten(root, [], DEVICE_GROUPS.test(name) ? { onDevice: true } : repeatsOthers ? { secondView: true } : {})
  }
  return laps
}
