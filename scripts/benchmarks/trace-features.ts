// The features that read a trace, or the traces of a job's ranks.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { create as createTar } from 'tar'
import { ledger } from '@/lib/platform/ledger/client'
import { runQuerySchema } from '@/lib/profile/run-query'
import { deleteRun } from '@/lib/profile/store/delete-run'
import { listRuns } from '@/lib/profile/store/runs'
import { resolveSource } from '@/lib/profile/store/sources'
import { ask } from './harness'
import { writeSyntheticJob } from './inputs/synthetic-job'
import { writeSyntheticTrace } from './inputs/synthetic-trace'
import type { Feature } from './use'

const RANK_BYTES = 2e6

const runsNamed = async (search: string): Promise<string[]> =>
  (await listRuns(runQuerySchema.parse({ search }))).runs.map(({ id }) => id)

async function forgetRuns(search: string): Promise<void> {
  for (const id of await runsNamed(search)) await deleteRun(id)
}

const forgetReport = (name: string) => (): Promise<unknown> => ledger().cachedReport.deleteMany({ where: { name } })

export const traces: Feature = {
  unit: 'spans',
  sizes: [2000, 100_000, 1_000_000],
  async *uses(spans, { home, server }) {
    const [path, otherPath] = [0.25, 0.5].map((seed, index) => {
      const file = join(home, `trace-${index}.json`)
      writeSyntheticTrace(file, { spans }, true, seed)
      return file
    })
    const reset = (): Promise<void> => forgetRuns('trace-0')
    const upload = (): Promise<string> => ask(server, '/api/imports?name=trace-0.json', readFileSync(path))
    yield { name: '`import`', cli: ['import', path], api: upload, reset }
    yield { name: '`explain` of a new file', cli: ['explain', path], reset }

    const [id, other] = [await resolveSource(path), await resolveSource(otherPath)]
    const [run, scale, pair] = [`/runs/${id}`, 'device:forward=0.5', `before=${id}&after=${other}`]
    const operators = { cli: ['operators', id], api: `/api${run}/operators` }
    yield* [
      {
        name: '`explain`, again',
        cli: ['explain', id],
        api: `/api${run}/explanation`,
        tool: { name: 'explain', arguments: { id } },
        page: run,
        shows: 'main h2',
      },
      { name: '`fixes`, the first time', cli: ['fixes', id], api: `/api${run}/fixes`, reset: forgetReport('fixes') },
      { name: '`operators`, the first time', ...operators, reset: forgetReport('operators') },
      { name: '`operators`, again', ...operators, page: `${run}/operators` },
      { name: '`report`', cli: ['report', id, '-o', join(home, 'run.html')], api: `/api/reports/${id}` },
      { name: 'The timeline', api: `/api${run}/timeline`, page: `${run}/timeline`, shows: '[aria-busy=false] canvas' },
      {
        name: '`price`',
        cli: ['price', id, '--scale', scale],
        api: `/api${run}/price?scale=${scale}`,
        tool: { name: 'price', arguments: { id, scale: [scale] } },
        page: `${run}/what-if?scale=${scale}`,
      },
      { name: '`diff`', cli: ['diff', id, other], api: `/api/diff?${pair}`, page: `/diff?${pair}` },
      { name: '`export-trace`', cli: ['export-trace', id, '-o', join(home, 'out.json')], api: `/api${run}/trace` },
    ]
  },
}

export const ranks: Feature = {
  unit: 'ranks of 2 MB',
  sizes: [3, 6, 60],
  async *uses(count, { home, server }) {
    const folder = writeSyntheticJob(join(home, 'parallel-job'), count, RANK_BYTES)
    const archive = `${folder}.tar`
    await createTar({ file: archive, cwd: folder }, ['.'])
    const upload = (): Promise<string> => ask(server, '/api/imports?name=parallel-job.tar', readFileSync(archive))
    yield { name: '`import` of a job', cli: ['import', folder], api: upload, reset: () => forgetRuns('parallel-job') }

    const [id] = await runsNamed('parallel-job')
    const [run, scale] = [`/runs/${id}`, 'host:data=0']
    yield {
      name: '`ranks`, the first time',
      cli: ['ranks', id],
      api: `/api${run}/ranks/levers`,
      reset: forgetReport('rank-levers'),
    }
    yield {
      name: '`ranks`, again',
      cli: ['ranks', id],
      api: `/api${run}/ranks`,
      tool: { name: 'explain', arguments: { id } },
      page: `${run}/ranks`,
    }
    yield {
      name: '`price` of a lap on all ranks',
      cli: ['price', id, '--scale', scale],
      api: `/api${run}/price?scale=${scale}`,
      tool: { name: 'price', arguments: { id, scale: [scale] } },
    }
  },
}
