import { expect, expectAccessible, test } from './workbench'

test('the keyboard reaches sections and runs', async ({ page, workbench }) => {
  const { runId } = await workbench.cli('fit', '--synthetic', '2000x8', '--rounds', '2', '--name', 'needle')
  await page.goto('/runs')
  await expect(page.getByRole('link', { name: 'needle' })).toBeVisible()

  await page.keyboard.press('?')
  await expect(page.getByRole('dialog', { name: 'Keys' })).toContainText('Benches')
  await page.keyboard.press('Escape')
  await page.keyboard.type('gb')
  await expect(page).toHaveURL('/benches')

  await page.keyboard.press('Control+k')
  await expect(page.getByRole('option', { name: 'New fit' })).toBeVisible()
  await expectAccessible(page)
  await page.keyboard.type('needl')
  await expect(page.getByRole('dialog').getByRole('option')).toHaveText([/^needle/])
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(`/runs/${runId}`)
})

test('an unknown run gets a page that says so', async ({ page }) => {
  await page.goto('/runs/r0000000000')
  await expect(page.getByText('Nothing lies at this address')).toBeVisible()
})
