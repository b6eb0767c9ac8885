import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { fit } from './fit'
import { predict } from './model/forest'
import { fitSettingsSchema } from './settings'
import { synthesize } from './synthetic'
import { awkwardTable, fitTable, tableOf } from './testing/tables'

const host = { place: { all: 'host' } } as const
const sum = (values) => values.reduce((total, value) => total + value, 0)
const rmse = (predictions, labels) =>
  Math.sqrt(sum(predictions.map((value, row) => (value - labels[row]) ** 2)) / labels.length)

/** The best split by trying every threshold and both ways for missing values, in doubles. */
function bestGain(rows, gradients, l2, minWeight) {
  const merit = (members) => sum(members.map((row) => gradients[row])) ** 2 / (members.length + l2)
  const all = rows.map((_, row) => row)
  let best = 0
  for (let feature = 0; feature < rows[0].length; feature++) {
    for (const threshold of new Set([-Infinity, ...rows.map((values) => values[feature])])) {
      for (const missingLeft of [false, true]) {
        const goesLeft = (row) => (Number.isNaN(rows[row][feature]) ? missingLeft : rows[row][feature] < threshold)
        const [left, right] = [all.filter(goesLeft), all.filter((row) => !goesLeft(row))]
        if (Math.min(left.length, right.length) < minWeight) continue
        best = Math.max(best, merit(left) + merit(right) - merit(all))
      }
    }
  }
  return best
}

describe('a tree', () => {
  test('takes the split that an exhaustive search takes', async () => {
    const cell = fc.oneof({ weight: 5, arbitrary: fc.integer({ min: -6, max: 6 }) }, fc.constant(NaN))
    const row = fc.tuple(fc.array(cell, { minLength: 3, maxLength: 3 }), fc.integer({ min: -50, max: 50 }))
    const table = fc.array(row, { minLength: 8, maxLength: 60, size: 'max' })
    const grower = fc.constantFrom('depthwise', 'oblivious')
    const property = fc.asyncProperty(table, fc.nat(3), fc.integer({ min: 1, max: 4 }), grower, async (...given) => {
      const [data, l2, minChildWeight, grower] = given
      const [rows, labels] = [data.map(([values]) => values), data.map(([, label]) => label)]
      const settings = { ...host, rounds: 1, depth: 1, l2, minChildWeight, grower, threads: 1 }
      const { model } = await fitTable(tableOf(rows, labels), settings)
      const gradients = labels.map((label) => model.baseScores[0] - label)
      const expected = bestGain(rows, gradients, l2, minChildWeight)
      expect(Math.abs((model.trees[0][0].split?.gain ?? 0) - expected)).toBeLessThan(1e-3 + expected * 1e-4)
    })
    await fc.assert(property, { seed: 1, numRuns: 150 })
  })

  test.each(['depthwise', 'oblivious'])('gives each %s leaf the regularised mean of its rows', async (grower) => {
    const table = awkwardTable({ rows: 9000, columns: 21 })
    const { model } = await fitTable(table, { ...host, grower, rounds: 1, depth: 9, learningRate: 1, l2: 2 })
    const [tree] = model.trees
    const numbered = tree.map((node, index) => ({ ...node, value: index }))
    const leafOf = predict({ ...model, baseScores: [0], trees: [numbered] }, table)
    const leaves = tree.flatMap((node, index) => (node.split ? [] : [index]))
    expect(leaves.length).toBeGreaterThan(50)
    for (const leaf of leaves) {
      const residuals = [...table.labels].filter((_, row) => leafOf[row] === leaf).map((y) => y - model.baseScores[0])
      expect(tree[leaf].cover).toBe(residuals.length)
      expect(residuals.length).toBeGreaterThanOrEqual(20)
      expect(tree[leaf].value).toBeCloseTo(sum(residuals) / (residuals.length + 2), 4)
    }
  })

  test('has one split a level when it is oblivious', async () => {
    const { model } = await fitTable(synthesize({ rows: 5000, columns: 10 }), {
      ...host,
      grower: 'oblivious',
      rounds: 3,
      depth: 4,
      minChildWeight: 1,
    })
    for (const tree of model.trees) {
      expect(new Set(tree.flatMap(({ split }) => (split ? [`${split.feature} ${split.threshold}`] : []))).size).toBe(4)
    }
  })

  test('takes the median of its leaves under absolute error', async () => {
    const labels = [1, 2, 3, 4, 1000, 50, 51, 52, 53, 54]
    const table = tableOf(
      labels.map((_, row) => [row < 5 ? 0 : 1]),
      labels,
    )
    const { model } = await fitTable(table, {
      ...host,
      objective: 'mae',
      rounds: 1,
      learningRate: 1,
      minChildWeight: 1,
    })
    expect([...new Set(predict(model, table))]).toEqual([3, 52])
  })

  test('splits only on the features that were sampled for it', async () => {
    const { model } = await fitTable(synthesize({ rows: 5000, columns: 20 }), {
      ...host,
      rounds: 6,
      featureSample: 0.2,
    })
    const used = model.trees.map((tree) => new Set(tree.flatMap(({ split }) => split?.feature ?? [])))
    expect(Math.max(...used.map((features) => features.size))).toBe(4)
    expect(new Set(used.flatMap((features) => [...features])).size).toBeGreaterThan(8)
  })
})

describe('boosting', () => {
  const table = awkwardTable({ rows: 40_003, columns: 18 })

  test.each([
    ['plain', {}],
    ['sampled rows, which leaves the others routed and scored', { rowSample: 0.3 }],
    ['DART', { dropRate: 0.3 }],
    ['oblivious', { grower: 'oblivious' }],
    ['1,000 bins and depth 11', { bins: 1000, depth: 11 }],
  ])('keeps the scores that the model predicts: %s', async (_, extra) => {
    const rounds = []
    const settings = fitSettingsSchema.parse({ ...host, rounds: 12, validation: 4000, ...extra })
    const { model } = await fit({ load: () => table, settings, onRound: (round) => rounds.push(round) })
    const predictions = [...predict(model, table)]
    expect(rounds.map(({ round }) => round)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])
    expect(rounds[11].loss).toBeLessThan(rounds[0].loss * 0.9)
    expect(rounds[11].loss).toBeCloseTo(rmse(predictions.slice(0, -4000), table.labels.slice(0, -4000)), 4)
    expect(rounds[11].validationLoss).toBeCloseTo(rmse(predictions.slice(-4000), table.labels.slice(-4000)), 4)
  })

  test('learns from the sampled share of the rows', async () => {
    const { model } = await fitTable(table, { ...host, rounds: 1, rowSample: 0.25 })
    expect(model.trees[0][0].cover / table.rows).toBeCloseTo(0.25, 2)
  })

  test.each([20, 255, 700])('gives one model when threads share leaves and tiles of %i bins', async (bins) => {
    const table = awkwardTable({ rows: 30_011, columns: 150 })
    const hashes = new Set()
    for (const threads of [1, 3, 16]) {
      hashes.add((await fitTable(table, { ...host, rounds: 2, depth: 6, bins, threads })).report.modelHash)
    }
    expect(hashes.size).toBe(1)
  })

  test.each(['mse', 'logloss', 'mae'])(
    'gives one %s model at any thread count, layout and switch',
    async (objective) => {
      const shape = { rows: 40_003, columns: 18, binary: objective === 'logloss' }
      const base = { ...host, objective, rounds: 4, rowSample: 0.8 }
      const byRow = awkwardTable(shape)
      const fits = [
        await fitTable(byRow, { ...base, threads: 1 }),
        await fitTable(byRow, { ...base, threads: 7, profile: 'off' }),
        await fitTable(awkwardTable({ ...shape, layout: 'column-major' }), base),
        await fitTable(byRow, { ...base, lastLevelSkip: false, recycleBuffers: false, identityRows: false }),
      ]
      const { report } = await fitTable(byRow, { ...base, seed: 1 })
      expect(new Set(fits.map(({ report }) => report.modelHash)).size).toBe(1)
      expect(report.modelHash).not.toBe(fits[0].report.modelHash)
    },
  )

  test('continues a warm start as if it had never stopped', async () => {
    const settings = { ...host, rowSample: 0.7, featureSample: 0.7 }
    const first = await fitTable(table, { ...settings, rounds: 3 })
    const resumed = await fitTable(table, { ...settings, rounds: 4 }, first.model)
    const whole = await fitTable(table, { ...settings, rounds: 7 })
    expect(resumed.report.modelHash).toBe(whole.report.modelHash)
  })

  test.each([0, 0.1])('stops early and keeps the best round, at a drop rate of %d', async (dropRate) => {
    const small = synthesize({ rows: 900, columns: 10 })
    const rounds = []
    const settings = { ...host, learningRate: 0.6, minChildWeight: 1, validation: 300, dropRate }
    const stopping = fitSettingsSchema.parse({ ...settings, earlyStopping: 5 })
    const { report } = await fit({ load: () => small, settings: stopping, onRound: (round) => rounds.push(round) })
    const best = rounds.reduce((a, b) => (b.validationLoss < a.validationLoss ? b : a)).round
    expect([report.trees, rounds.length]).toEqual([best, best + 5])
    expect(report.modelHash).toBe((await fitTable(small, { ...settings, rounds: best })).report.modelHash)
  })

  test('reports the log loss and AUC of its predictions', async () => {
    const classes = awkwardTable({ rows: 3000, columns: 8, binary: true })
    const { model, report } = await fitTable(classes, { ...host, objective: 'logloss', rounds: 20, holdout: 400 })
    const rows = [...predict(model, classes)].map((chance, row) => ({ chance, label: classes.labels[row] })).slice(-400)
    const [positives, negatives] = [1, 0].map((label) => rows.filter((row) => row.label === label))
    const wins = sum(positives.flatMap((a) => negatives.map((b) => (Math.sign(a.chance - b.chance) + 1) / 2)))
    expect(report.metrics.logloss).toBeCloseTo(
      -sum(rows.map((row) => Math.log(row.label ? row.chance : 1 - row.chance))) / 400,
      5,
    )
    expect(report.metrics.auc).toBeCloseTo(wins / positives.length / negatives.length, 6)
    expect(report.metrics.auc).toBeGreaterThan(0.9)
  })
})

describe('fixed-point sums', () => {
  const steps = (rows, label) =>
    tableOf(
      Array.from({ length: rows }, (_, row) => [row % 2, 7, Number(row < 40)]),
      Array.from({ length: rows }, (_, row) => label(row)),
    )
  const exact = { ...host, rounds: 1, learningRate: 1, l2: 0 }

  test.each([1e-30, 1, 1e30])('hold labels of size %d that all fall in one bin', async (size) => {
    const table = steps(300_000, (row) => (row % 2 ? size : -size))
    const predictions = predict((await fitTable(table, exact)).model, table)
    expect(predictions[100] / size).toBeCloseTo(-1, 3)
    expect(predictions[101] / size).toBeCloseTo(1, 3)
  })

  test('keep ordinary rows precise beside outliers a million times their size', async () => {
    const table = steps(200_000, (row) => (row < 40 ? 1e6 : row % 2))
    const predictions = predict((await fitTable(table, { ...exact, rounds: 2 })).model, table)
    expect(predictions[101] - predictions[100]).toBeCloseTo(1, 3)
  })

  test('fit a constant target exactly', async () => {
    const { report } = await fitTable(
      steps(500, () => 3),
      { ...host, rounds: 3 },
    )
    expect(report.metrics).toEqual({ r2: 1, rmse: 0, mae: 0 })
  })
})

describe('bad input', () => {
  const rows = [[1], [2], [3], [4]]

  test.each([
    [[0, 1, NaN, 1], {}, /row 3 is missing/],
    [[0, 1, 1, Infinity], {}, /row 4 is Infinity/],
    [[0, 2, 1, 1], { objective: 'logloss' }, /row 2 is 2; logloss needs a number from 0 to 1/],
    [[0, 1, 0, 1], { holdout: 4 }, /^holdout: keeping 4 of 4 rows/],
    [[0, 1, 0, 1], { holdout: 0.75, validation: 0.01 }, /keeping 4 of 4 rows/],
    [[0, 1, 0, 1], { earlyStopping: 2 }, /^earlyStopping: .*validation/],
  ])('is named: %j with %j', async (labels, settings, message) => {
    await expect(fitTable(tableOf(rows, labels), settings)).rejects.toThrow(message)
  })

  test('includes a fit that memory cannot hold, before any work', async () => {
    const settings = { ...host, depth: 16, bins: 60_000, minChildWeight: 0 }
    await expect(fitTable(synthesize({ rows: 70_000, columns: 200 }), settings)).rejects.toThrow(
      /needs .* TB of host memory/,
    )
  })

  test('includes a warm start from a model of another shape or objective', async () => {
    const table = tableOf(rows, [0, 1, 0, 1])
    const { model } = await fitTable(table, { rounds: 1 })
    await expect(fitTable(table, { objective: 'logloss' }, model)).rejects.toThrow(/trained with mse, not logloss/)
    await expect(fitTable(tableOf([[1, 2]], [0]), {}, model)).rejects.toThrow(/takes 1 features, and the table has 2/)
  })
})
