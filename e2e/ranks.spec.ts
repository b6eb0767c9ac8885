import { join } from 'node:path'
import { dataParallel, slow, writeRanks } from '@/lib/ranks/testing/jobs'
import { expect, expectAccessible, test } from './workbench'

test('several files of one job open as one run, which says who holds it up and prices what would help', async ({
  page,
  workbench,
}) => {
  const clocks = [0, 0, 2500, 0].map((offsetUs) => ({ offsetUs }))
  const files = writeRanks(join(workbench.folder, 'job'), dataParallel({ clocks, work: slow('data', 2, 16) }))
  await page.goto('/runs')
  await page.getByRole('button', { name: 'Import' }).first().click()
  await page.getByRole('dialog').locator('input[type=file]').setInputFiles(files)
  await expect(page.getByRole('region', { name: 'Ranks' })).toContainText(/Rank 2 arrives last in 8 rounds of 8/)
  await expect(page.getByRole('list', { name: 'Fixes' })).toContainText('load its data as fast as the others')
  expect((await (await workbench.fetch('/api/runs')).json()).total).toBe(1)

  await page.getByRole('link', { name: 'Compare the ranks' }).click()
  await expect(page.getByRole('row', { name: /^Rank 2/ })).toContainText('+2.50 ms')
  await expect(page.getByRole('row', { name: /^all_reduce/ })).toContainText('20.0 GB/s')
  const timelines = page.getByRole('list', { name: 'Timelines of the ranks' })
  await expect(timelines.getByRole('button', { expanded: false })).toHaveCount(4)
  await page.getByRole('img', { name: /How late each rank is/ }).press('ArrowRight')
  await timelines.getByRole('button', { name: 'Rank 2' }).click()
  await expect(page).toHaveURL(/round=5.*open=2/)
  await expect(page.getByRole('list', { name: 'What would help' })).toContainText(/No straggler at all.*1\d\.\d ms/)
  await expectAccessible(page)
  await page.emulateMedia({ colorScheme: 'dark' })
  await expectAccessible(page, ['color-contrast'])

  await timelines.getByRole('link', { name: 'All spans' }).click()
  await page.getByRole('link', { name: 'Rank 2 of a job' }).click()
  await page.getByRole('link', { name: 'What-if: Interconnect twice as fast' }).click()
  await page.getByRole('button', { name: 'Remove link:*=0.5' }).click()
  await page.getByLabel('Lap', { exact: true }).fill('data')
  await page.getByRole('textbox', { name: 'Ranks' }).fill('2')
  await page.getByRole('button', { name: 'Add' }).click()
  await expect(
    page.getByText(/^Removing the CPU work of data on rank 2 would save .*, or 1[56]\.\d ms a round/),
  ).toBeVisible()
})
