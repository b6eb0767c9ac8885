import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { PYTHON, pythonHas } from '@/lib/testing/python'
import { expect, expectAccessible, test } from './workbench'

const PROGRAM = `import torch
model = torch.nn.Linear(64, 1)
optimizer = torch.optim.AdamW(model.parameters())
while True:
    optimizer.zero_grad()
    model(torch.randn(32, 64)).square().mean().backward()
    optimizer.step()
`

test('the example shows its waterfall, its edits and its evidence, and gives its file', async ({ page }) => {
  await page.goto('/tunes')
  await page.getByRole('button', { name: 'Open an example' }).click()
  const sentence = page.getByRole('status').filter({ hasText: /^A step went from .* as fast/ })
  await expect(sentence).toBeVisible({ timeout: 60_000 })
  const [, before, after] = /from (\S+ \S+) to (\S+ \S+):/.exec(await sentence.innerText())
  const bars = page.getByRole('list', { name: 'Waterfall' }).getByRole('listitem')
  await expect(bars).toContainText([`Before${before}`, 'Replay the model as a CUDA graph', `After${after}`])
  await expect(page.getByRole('table', { name: 'Every fix that was considered' })).toContainText('kept')
  await expect(page.getByRole('main')).not.toContainText(/\bDAG\b|ledger|lever|to [01] digit/i)
  await expectAccessible(page)

  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'lapbook_tuned.py' }).click()
  expect(readFileSync(await (await download).path(), 'utf8')).toContain('"cuda-graph": {},')

  await page.getByRole('link', { name: 'Before' }).first().click()
  await expect(page).toHaveURL(/\/models\//)
  await page.goBack()
  await page.getByRole('link', { name: 'Final A/B bench' }).click()
  await expect(page.getByRole('heading', { name: 'Gates' })).toBeVisible()
  await expect(page.getByText(/^Over \d+ steps the loss/)).not.toContainText(/to [01] digit/)
})

test('the first page leads to a tune, which is started once, followed live and cancelled', async ({
  page,
  workbench,
}) => {
  test.skip(!pythonHas('torch'))
  test.setTimeout(300_000)
  writeFileSync(join(workbench.folder, 'train.py'), PROGRAM)
  writeFileSync(join(workbench.folder, 'lapbook.yaml'), `workloads: { train: { run: ${PYTHON} train.py } }`)
  await page.goto('/')
  await page.getByRole('link', { name: 'Tune a program' }).click()
  await page.getByLabel('Time to spend').selectOption('2 minutes')
  await page.getByLabel('Name of the tune').fill('Small')
  await page.reload()
  await page.getByRole('button', { name: 'Tune', exact: true }).dblclick()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Small')
  await expect(page.getByText(/^A step (takes|went from) /)).toBeVisible({ timeout: 280_000 })
  await page.getByRole('button', { name: 'Cancel' }).click()
  await expect(page.getByText('Cancelled. What was measured until then is kept.')).toBeVisible()
  await page.getByRole('navigation', { name: 'Sections' }).getByRole('link', { name: 'Tunes' }).click()
  await expect(page.getByRole('table', { name: 'Tunes' }).getByRole('link')).toHaveText(['Small'])
})
