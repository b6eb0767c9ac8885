import { resolve } from 'node:path'
import { expect, expectAccessible, test } from './workbench'

const planted = (name) => resolve('examples/planted', `${name}.json.gz`)

test('a word of ours explains itself where it first shows, and is in the glossary', async ({ page, workbench }) => {
  const { runId } = await workbench.cli('explain', planted('level-loop'))
  await page.goto(`/runs/${runId}`)
  await expect(page.getByRole('list', { name: 'Findings' })).toBeVisible()
  await expect(page.getByRole('main')).not.toContainText(/conservation|drain|altitude|\breads \d|\bhost\b/i)
  const [lap, round] = ['lap', 'round'].map((term) => page.locator(`[data-term=${term}]`))
  await expect(lap).toHaveCount(1)
  await expect(page.getByText(/^stage_sums copies/).first()).toContainText(await round.innerText())

  await lap.hover()
  await expect(page.getByRole('tooltip')).toContainText('record_function')
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await round.focus()
  await expect(page.getByRole('tooltip')).toContainText('a training step')

  await page.goto(`/runs/${runId}/what-if?scale=host:(run)=0.5`)
  await expect(page.getByText(/^Halving the CPU work of the whole run would save/)).toBeVisible()
  await expect(page.getByRole('main')).not.toContainText('(run)')
  await page.getByRole('link', { name: 'Glossary' }).click()
  await expect(page.getByRole('definition').filter({ hasText: 'a training step' })).toBeVisible()
})

test('the first page and the side bar lead with recording and importing', async ({ page }) => {
  await page.goto('/')
  await expect(page.getByRole('heading', { level: 2 }).first()).toHaveText('Record your program')
  await expect(page.getByRole('complementary').getByRole('link')).toContainText(['Lapbook', 'Record', 'Import'])

  await page.getByRole('button', { name: 'Search' }).click()
  await page.keyboard.type('import a')
  await page.getByRole('option', { name: 'Import a trace' }).click()
  await page.getByLabel('Choose files').setInputFiles(planted('cuda-graph'))
  await expect(page.getByRole('heading', { name: 'cuda-graph.json.gz' })).toBeVisible()
})

test.describe('on a phone', () => {
  test.use({ viewport: { width: 390, height: 800 }, hasTouch: true })

  test('a list shows each whole name with its figures, and a table its whole names', async ({ page, workbench }) => {
    const name = 'A long name for a run, which a phone has no room for on one line'
    const { runs } = await workbench.cli('import', planted('level-loop'), '--name', name)
    await workbench.cli('examples', 'open', 'bonsai-campaign')
    const cut = (cells) => cells.filter((cell) => cell.scrollWidth > cell.clientWidth + 1).map((cell) => cell.innerText)
    for (const path of ['/campaigns', '/decisions', '/runs']) {
      await page.goto(path)
      await expect(page.getByRole('cell').first()).toBeVisible()
      expect(await page.getByRole('group', { name: /scrollable/ }).evaluateAll(cut)).toEqual([])
    }
    await expect(page.getByRole('cell', { name: '459 ms' })).toBeInViewport({ ratio: 1 })
    await page.getByRole('button', { name: 'Time' }).tap()
    await expect(page).toHaveURL(/sort=wallMs/)
    await expectAccessible(page)

    await page.goto(`/runs/${runs[0].id}/device`)
    await expect(page.getByRole('table', { name: 'Kernels' })).toBeVisible()
    expect(await page.getByRole('cell').evaluateAll(cut)).toEqual([])
  })

  test('the side bar folds away, and a tap explains a word', async ({ page }) => {
    await page.goto('/runs')
    expect((await page.getByRole('main').boundingBox()).width).toBe(390)
    const sections = page.getByRole('navigation', { name: 'Sections' })
    await expect(sections).toBeHidden()
    await expect(page.getByText('No runs yet')).toBeVisible()
    await page.getByRole('button', { name: 'Menu' }).tap()
    await sections.getByRole('link', { name: 'Machines' }).tap()
    await expect(page).toHaveURL('/pods')
    await expect(sections).toBeHidden()
    await page.locator('[data-term=pod]').tap()
    await expect(page.getByRole('tooltip')).toContainText('an SSH host')
  })
})
