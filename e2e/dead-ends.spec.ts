import { join, resolve } from 'node:path'
import { hasGpuDriver } from '@/lib/platform/native/device'
import { hasSshd, startSshd } from '@/lib/testing/sshd'
import { expect, expectAccessible, test } from './workbench'

const post = async ({ fetch }, path, body = {}) =>
  (await fetch(`/api/${path}`, { method: 'POST', body: JSON.stringify(body) })).json()

test('a cited run names what cites it, and a deletion leaves no dead link', async ({ page, workbench }) => {
  const { runId } = await workbench.cli('explain', resolve('examples/planted/two-streams.json.gz'))
  const model = await post(workbench, 'models/derived', { runIds: [runId] })
  const { model: stored, name } = await (await workbench.fetch(`/api/models/${model.id}`)).json()
  const plan = await post(workbench, 'plans', { runId })
  await expect(workbench.cli('runs', 'delete', runId)).rejects.toThrow(`(/models/${model.id})`)
  const nodes = stored.nodes.map(({ id }) => ({ id, hostS: 1 }))
  const links = { h2d: { gbPerS: 1 }, d2h: { gbPerS: 1 } }
  const edit = await post(workbench, 'models', { model: { name: 'Mine', links, nodes, edges: [] }, editOf: model.id })

  await page.goto('/import')
  await page.getByLabel('Choose files').setInputFiles('examples/planted/two-streams.json.gz')
  const tray = page.getByRole('region', { name: 'Imports' })
  await expect(tray.getByRole('link', { name: 'Open the run' })).toBeVisible()
  await page.getByRole('button', { name: 'Delete this run' }).click()
  const cited = page.getByRole('list', { name: 'Cited by' })
  await expect(cited).toHaveText(`The placement model ${name}`)
  await expect(page.getByRole('button', { name: 'Delete', exact: true })).toBeHidden()
  await expectAccessible(page)
  await cited.getByRole('link').click()
  await page.getByRole('button', { name: 'Delete this model' }).click()
  await page.getByRole('button', { name: 'Delete', exact: true }).click()
  await expect(page).toHaveURL('/models')
  await workbench.cli('runs', 'delete', runId)
  await expect(tray).toContainText('deleted since')

  for (const path of [`/plans/${plan.id}`, `/models/${edit.id}`]) {
    await page.goto(path)
    await expect(page.getByRole('button', { name: /^Delete this/ })).toBeVisible()
    await expect(page.locator(`a[href*="${runId}"], a[href*="${model.id}"]`)).toHaveCount(0)
  }
})

test('without a GPU only what can run is offered, and an old failure is no alarm', async ({ page, workbench }) => {
  test.skip(hasGpuDriver(), 'this machine has a GPU')
  const { href } = await post(workbench, 'examples/placement')
  const { jobId } = await post(workbench, `${href.slice(1)}/trials`)
  await expect.poll(async () => (await (await workbench.fetch(`/api/jobs/${jobId}`)).json()).status).toBe('failed')

  await page.goto(href)
  await expect(page.getByText('Running this placement needs a GPU, and this machine has none.')).toBeVisible()
  await expect(page.getByRole('button', { name: /^Run / })).toHaveCount(0)
  await expect(page.getByRole('main').getByRole('alert')).toHaveCount(0)
  await page.getByRole('button', { name: 'All CPU', exact: true }).click()
  await expect(page.getByRole('button', { name: /^Run / })).toHaveText(['Run this placement'])

  await page.goto((await post(workbench, 'examples/task-graphs')).href)
  await expect(page.getByText('Measuring it needs a GPU')).toBeVisible()
})

test("a plan's wait lists its dependencies, and says that the budget merged it", async ({ page }) => {
  await page.goto('/plans')
  await page.getByLabel('Open a task graph').setInputFiles('examples/task-graphs/second-queue.graph.json')
  const waits = page.getByRole('table', { name: 'Waits' })
  await expect(waits).toContainText('A needs P')
  await expect(waits).not.toContainText('Merged')
  await page.getByRole('slider', { name: 'Budget' }).fill('2')
  await waits
    .getByRole('row', { name: /Merged/ })
    .getByRole('button')
    .click()
  await expect(page.getByRole('group', { name: 'Selected wait' })).toContainText(
    /A needs P, B needs P, B needs Q.*Merged to fit the budget/,
  )
})

test('cost curves say which ladder, data and machine they show', async ({ page, workbench }) => {
  await post(workbench, 'examples/benches')
  await page.goto('/frontier')
  await expect(page.getByRole('heading', { name: /^".+": .*holdout \d+, on .*H100/ })).toBeVisible()
})

test('a pod that is down says so, and its bench names it and resumes', async ({ page, workbench }) => {
  test.skip(!hasSshd, 'sshd is not installed')
  test.slow()
  const sshd = await startSshd(join(workbench.folder, 'sshd'))
  try {
    const way = ['--ssh', 'pod', '--ssh-config', sshd.config, '--node', process.execPath, '--patience-s', '1']
    await workbench.cli('pod', 'add', 'box', ...way)
    const row = page.getByRole('table', { name: 'Pods' }).getByRole('row', { name: /^box/ })
    await page.goto('/pods')
    await expect(row).toContainText('answered at')

    const benching = workbench
      .cli('bench', '--before', 'sleep 0.4', '--after', 'sleep 0.2', '--pod', 'box')
      .catch(() => undefined)
    await expect(page.getByRole('table', { name: 'Queue' })).toContainText(/bench.*running.*\d of \d/, {
      timeout: 60_000,
    })
    sshd.setDown(true)
    await benching
    await expect(row).toContainText(/down at.*stopped answering/)
    await expect(page.getByText('box did not answer when last tried.')).toBeVisible()

    sshd.setDown(false)
    await page.goto('/benches')
    await page.getByRole('row', { name: /box/ }).getByRole('link').click()
    await expect(page.getByRole('link', { name: 'box', exact: true })).toBeVisible()
    await page.getByRole('button', { name: 'Resume on box' }).click()
    await expect(page.getByRole('main').getByText('faster', { exact: true }).first()).toBeVisible({ timeout: 60_000 })
    await page.goto('/pods')
    await expect(row).toContainText('answered at')

    sshd.setDown(true)
    await expect(workbench.cli('pod', 'check', 'box')).rejects.toThrow('cannot reach')
    await expect(row).toContainText(/down at.*cannot reach/)
  } finally {
    await sshd.stop()
  }
})

test('a draft lever says what it lacks, and its bench offers only what can count', async ({ page, workbench }) => {
  const campaign = await post(workbench, 'campaigns', { name: 'Step', baseline: '100 ms' })
  const { id } = await post(workbench, 'levers', { campaign: campaign.id, title: 'Pin memory', price: '8 ms' })
  await page.goto(`/campaigns/levers/${id}/bench`)
  await page.getByRole('link', { name: 'Open the lever' }).click()
  await page.getByRole('button', { name: 'Add a kill criterion' }).click()
  await page.getByRole('textbox', { name: 'Kill criterion' }).fill('under 2 ms')
  await page.getByRole('button', { name: 'Save the draft' }).click()
  await page.getByRole('button', { name: 'Register' }).click()
  await page.getByRole('link', { name: 'Bench it' }).click()
  await expect(page.getByRole('button', { name: 'Start the bench' })).toBeVisible()
  await expect(page.getByLabel(/^A\/A/)).toHaveCount(0)
})
