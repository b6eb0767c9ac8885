import { createHash } from 'node:crypto'
import type { Session } from '../addon'
import type { Matrix } from '../matrix'
import { LARGEST_FLOAT, type Model, type Tree } from './model'

const NODE_WORDS = 5

/** Trees as native/host/predict.hpp walks them. It holds all that decides a prediction, and nothing else. */
interface Forest {
  nodes: Uint32Array
  /** A root and a depth for each tree. */
  roots: Uint32Array
}

function packForest(trees: Tree[]): Forest {
  const nodes = new Uint32Array(trees.reduce((count, tree) => count + tree.length, 0) * NODE_WORDS)
  const floats = new Float32Array(nodes.buffer)
  const roots = new Uint32Array(trees.length * 2)
  const QUIET_NAN = 0x7fc0_0000
  let root = 0
  trees.forEach((tree, treeIndex) => {
    const depths = new Uint32Array(tree.length)
    let deepest = 0
    tree.forEach(({ split, value }, index) => {
      const at = (root + index) * NODE_WORDS
      if (split) {
        nodes[at] = split.feature
        // Training puts minus infinity with the other present values, right of the lowest threshold.
        floats[at + 1] = split.threshold === -LARGEST_FLOAT ? -Infinity : split.threshold
        nodes[at + 2] = root + split.left
        nodes[at + 3] = root + split.left + (split.missingLeft ? 0 : 1)
        depths[split.left] = depths[split.left + 1] = depths[index] + 1
      } else {
        nodes[at + 1] = QUIET_NAN
        nodes[at + 2] = nodes[at + 3] = root + index
        // Adding zero turns -0, which JSON does not keep, into 0.
        floats[at + 4] = value + 0
        deepest = Math.max(deepest, depths[index])
      }
    })
    roots.set([root, deepest], treeIndex * 2)
    root += tree.length
  })
  return { nodes, roots }
}

/** Adds the trees' leaf values to each row's score. */
export function addForest(session: Session, trees: Tree[], matrix: Matrix, scores: Float32Array): void {
  const { nodes, roots } = packForest(trees)
  session.addForest(nodes, roots, matrix, scores)
}

export function hashModel({ objective, baseScore, trees }: Model): string {
  const { nodes, roots } = packForest(trees)
  return createHash('sha256').update(`${objective} ${baseScore}\n`).update(roots).update(nodes).digest('hex')
}
