// Every feature, with its three inputs and the way to it through each interface.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { randomLcg } from 'd3'
import { packageRoot } from '@/lib/core/paths'
import { mergeBundle } from '@/lib/decisions/store/transfer'
import { importFile } from '@/lib/profile/store/imports'
import { flatsCsv } from '@/lib/testing/flats'
import { SHAPES } from '@/lib/testing/graph-shapes'
import { probeEvents } from '@/lib/testing/probe-events'
import { cliJson } from '@/lib/testing/run-cli'
import type * as Library from '@/types/lapbook'
import { ask, askForJob } from './harness'
import { addRuns, campaignBundle, ledgerBundle } from './inputs/ledger'
import { modelText } from './inputs/placement-model'
import { hyperfineJson, ladderRows } from './inputs/results'
import { histories, recordings, storedTunes, trends, tunes } from './program-features'
import { ranks, traces } from './trace-features'
import { PICTURE, type Feature } from './use'

function inputFile(home: string, name: string, content: string): string {
  writeFileSync(join(home, name), content)
  return join(home, name)
}

const importRun = async (path: string): Promise<string> => (await importFile(path)).runs[0].id

const idOf = async (answer: Promise<string>): Promise<string> => (JSON.parse(await answer) as { id: string }).id

const runs: Feature = {
  unit: 'runs',
  sizes: [10, 1000, 10_000],
  async *uses(size) {
    await addRuns(size)
    yield { name: '`runs`', cli: ['runs'], api: '/api/runs', page: '/runs' }
  },
}

const fits: Feature = {
  unit: 'rows of CSV, 3 features',
  sizes: [1000, 50_000, 500_000],
  async *uses(rows, { home, server }) {
    const table = inputFile(home, 'flats.csv', flatsCsv(rows))
    const uploadId = await idOf(ask(server, '/api/uploads?name=flats.csv', readFileSync(table)))
    const cli = ['fit', '--data', table, '--target', 'rent']
    const { runId } = await cliJson<{ runId: string }>(cli)
    const api = (): Promise<void> =>
      askForJob(server, '/api/fits', { data: { type: 'upload', uploadId, target: 'rent' } })
    yield { name: '`fit`, 100 rounds', cli, api, page: `/runs/${runId}`, shows: PICTURE }
    yield {
      name: '`predict`',
      cli: ['predict', runId, '--data', table, '--out', join(home, 'predictions.csv')],
      api: `/api/runs/${runId}/predictions?uploadId=${uploadId}`,
    }
  },
}

const library: Feature = {
  unit: 'rows of 20 features',
  sizes: [1000, 20_000, 200_000],
  async *uses(rows) {
    const built = pathToFileURL(join(packageRoot(), 'dist/library.mjs')).href
    const { fit, predict } = (await import(built)) as typeof Library
    const features = Float32Array.from({ length: 20 * rows }, randomLcg(0.5))
    const labels = Float32Array.from({ length: rows }, (_, row) => features[20 * row] * features[20 * row + 1])
    const { model } = await fit({ features, labels })
    yield { name: '`fit()`, 100 rounds', library: () => fit({ features, labels }) }
    yield { name: '`predict()`', library: () => predict(model, features) }
  },
}

const placement: Feature = {
  unit: 'nodes',
  sizes: [6, 20, 200],
  async *uses(nodes, { home, server }) {
    const text = modelText(nodes)
    const id = await idOf(ask(server, '/api/models', `{"model":${text}}`))
    const cli = ['place', inputFile(home, 'model.json', text)]
    yield* [
      { name: '`place`', cli, api: `/api/models/${id}/placements`, page: `/models/${id}`, shows: PICTURE },
      { name: '`place`, 100 times the nodes', cli: ['place', inputFile(home, 'large.json', modelText(100 * nodes))] },
    ]
  },
}

const plans: Feature = {
  unit: 'tasks',
  sizes: [100, 10_000, 100_000],
  async *uses(tasks, { home, server }) {
    const id = await idOf(ask(server, '/api/plans/upload?name=graph.json', JSON.stringify(SHAPES.fanout(tasks))))
    const api = (): Promise<string> => ask(server, `/api/plans/${id}/report`, '{}')
    for (const [shape, make] of Object.entries(SHAPES)) {
      yield {
        name: `\`plan\`, ${shape}`,
        cli: ['plan', inputFile(home, `${shape}.json`, JSON.stringify(make(tasks)))],
        ...(shape === 'fanout' && { api, page: `/plans/${id}`, shows: PICTURE }),
      }
    }
  },
}

const benches: Feature = {
  unit: 'pairs',
  sizes: [6, 20, 200],
  async *uses(pairs) {
    const cli = ['bench', '--aa', '--before', 'true', '--max-pairs', String(pairs)]
    const { id } = await cliJson<{ id: string }>(cli)
    yield* [
      { name: '`bench` of `true`', cli },
      { name: '`benches ID`', cli: ['benches', id], api: `/api/benches/${id}`, page: `/benches/${id}`, shows: PICTURE },
    ]
  },
}

const results: Feature = {
  unit: 'results',
  sizes: [8, 100, 1000],
  async *uses(count, { home }) {
    const before = await importRun(inputFile(home, 'before.json', hyperfineJson(count, 1)))
    const after = await importRun(inputFile(home, 'after.json', hyperfineJson(count, 0.9)))
    const ladder = await importRun(inputFile(home, 'ladder.jsonl', ladderRows(count)))
    const [pair, source] = [`before=${before}&after=${after}`, `frontier?source=${ladder}`]
    yield* [
      {
        name: '`compare`',
        cli: ['compare', before, after],
        api: `/api/results/comparison?${pair}`,
        page: `/benches/compare?${pair}`,
      },
      { name: '`frontier`', cli: ['frontier', ladder], api: `/api/${source}`, page: `/${source}` },
    ]
  },
}

const decisions: Feature = {
  unit: 'decisions',
  sizes: [10, 500, 5000],
  async *uses(count, { home }) {
    await mergeBundle(ledgerBundle(count))
    const search = 'decisions?search=kernel'
    const like = 'Fuse the histogram kernel with its pinned staging copy'
    yield* [
      {
        name: '`decisions --search`',
        cli: ['decisions', '--search', 'kernel'],
        api: `/api/${search}`,
        page: `/${search}`,
      },
      {
        name: 'Finding what was refuted',
        api: `/api/refutations?like=${encodeURIComponent(like)}`,
        tool: { name: 'refutations', arguments: { like } },
      },
      { name: '`campaigns`', cli: ['campaigns'], api: '/api/campaigns', page: '/campaigns' },
      { name: '`calibration`', cli: ['calibration'], api: '/api/calibration', page: '/calibration' },
      { name: '`ledger export`', cli: ['ledger', 'export', join(home, 'ledger.tar.gz')], api: '/api/ledger' },
      { name: '`ledger import`, again', cli: ['ledger', 'import', join(home, 'ledger.tar.gz')] },
      { name: '`backup`', cli: ['backup', join(home, 'backup.tar.gz'), '--overwrite'] },
    ]
  },
}

const levers: Feature = {
  unit: 'levers',
  sizes: [10, 1000, 10_000],
  async *uses(count) {
    await mergeBundle(campaignBundle('large', count))
    yield* [
      { name: '`campaigns ID`', cli: ['campaigns', 'large'], api: '/api/campaigns/large', page: '/campaigns/large' },
      { name: 'Finding a record to link', api: '/api/records?search=kernel' },
    ]
  },
}

const pods: Feature = {
  unit: 'machines',
  sizes: [2, 20, 200],
  async *uses(count, { home }) {
    const events = Array.from({ length: count }, (_, index) => probeEvents(`node${index}`))
    await importFile(inputFile(home, 'probes.ndjson', events.join('')))
    yield { name: '`pod`', cli: ['pod'], api: '/api/machines', page: '/pods' }
  },
}

export const FEATURES = {
  runs,
  recordings,
  tunes,
  storedTunes,
  traces,
  ranks,
  benches,
  histories,
  trends,
  results,
  decisions,
  levers,
  fits,
  library,
  placement,
  plans,
  pods,
}
