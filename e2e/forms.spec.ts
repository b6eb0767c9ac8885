import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import Database from 'better-sqlite3'
import { flatsCsv } from '@/lib/testing/flats'
import { gitProject } from '@/lib/testing/git-project'
import { manyWriters } from '@/lib/testing/many-writers'
import { expect, expectAccessible, test } from './workbench'

const get = async ({ fetch }, path) => (await fetch(`/api/${path}`)).json()
const send = ({ fetch }, path, body = {}) => fetch(`/api/${path}`, { method: 'POST', body: JSON.stringify(body) })
const post = async (...request) => (await send(...request)).json()
const field = (page, name) => page.getByLabel(name, { exact: true })
const button = (page, name) => page.getByRole('button', { name, exact: true })

/** A page's forms answer once its scripts have run, which its first request to the API shows. */
async function open(page, path) {
  await Promise.all([page.waitForRequest(/\/api\//), page.goto(path)])
}

async function drop(page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((texts) => {
    const transfer = new DataTransfer()
    for (const [path, text] of texts) transfer.items.add(new File([text], path.split('/').pop()))
    return transfer
  }, Object.entries(files))
  await page.dispatchEvent('main', 'drop', { dataTransfer })
}

test('what is typed outlives a reload and the side bar, until it is sent or discarded', async ({ page, workbench }) => {
  gitProject(workbench.folder).commit('base', { 'lapbook.yaml': 'workloads: { loop: { run: "true" } }' })
  const forms = {
    '/fit': 'Learning rate',
    '/models/new?way=hand': 'prepare on the GPU',
    '/models/new?way=engine': 'Depth',
    '/record': 'Name of the run',
    '/benches/new': 'Most pairs',
    '/frontier/new': 'Round counts',
    '/histories/new': 'First',
    '/trends': 'Reference',
    '/decisions/new': 'Title',
  }
  for (const [path, label] of Object.entries(forms)) {
    await open(page, path)
    await field(page, label).fill('half typed')
    await page.getByRole('navigation').getByRole('link', { name: /^Runs/ }).first().click()
    await expect(page).toHaveURL('/runs')
    await page.goto(path)
    await expect(field(page, label)).toHaveValue('half typed')
  }
  await button(page, 'Record the decision').click()
  await expect(page.getByRole('heading', { name: '#1' })).toBeVisible()
  await open(page, '/decisions/new')
  await expect(field(page, 'Title')).toHaveValue('')

  await page.goto('/fit')
  await button(page, 'Discard the draft').click()
  await expect(field(page, 'Learning rate')).toHaveValue('')
})

test('a double click, or a lost answer, makes one record; a campaign is archived', async ({ page, workbench }) => {
  await open(page, '/campaigns')
  await button(page, 'New campaign').click()
  await field(page, 'Name').fill('Once')
  await field(page, 'Baseline').fill('100 ms')
  await field(page, 'Target').fill('130%')
  await field(page, 'Rounds').fill('4,000')
  await button(page, 'Start the campaign').click()
  await expect(field(page, 'Target')).toBeFocused()
  await expect(field(page, 'Target')).toHaveAccessibleDescription(/^Target: "130%" is not below the baseline of 100 ms/)
  await expectAccessible(page)
  await field(page, 'Target').fill('70%')
  await button(page, 'Start the campaign').dblclick({ delay: 60 })
  await expect(page.getByText('The target of 70.0 ms is 30.0 ms away')).toBeVisible()
  expect((await get(workbench, 'campaigns')).campaigns).toMatchObject([{ name: 'Once', rounds: 4000 }])

  await button(page, 'Archive').click()
  await expect(button(page, 'Unarchive')).toBeVisible()
  await page.goto('/campaigns')
  await expect(page.getByText('Every campaign is archived')).toBeVisible()
  await page.getByRole('radio', { name: 'Archived' }).click()
  await expect(page.getByRole('link', { name: 'Once' })).toBeVisible()

  await open(page, '/decisions/new')
  await page.route('**/api/decisions', (route) => route.fetch().then(() => route.abort()), { times: 1 })
  await field(page, 'Title').fill('Sent twice')
  await button(page, 'Record the decision').click()
  await expect(page.getByText('The server is not answering. Is')).toBeVisible()
  await page.reload()
  await expect(field(page, 'Title')).toHaveValue('Sent twice')
  await button(page, 'Record the decision').dblclick()
  await expect(page.getByRole('heading', { name: '#1' })).toBeVisible()
  expect((await get(workbench, 'decisions')).total).toBe(1)
})

test('a dropped table shows all its doubts, and the fit is repeated whole and renamed', async ({ page, workbench }) => {
  const rows = Array.from({ length: 500 }, (_, row) => `03/04/2024,${row === 400 ? 'big' : row},${row % 7},${row * 2}`)
  await open(page, '/fit')
  await drop(page, { 'sales.csv': ['day,size,rooms,price', ...rows].join('\n') })
  await expect(page.getByRole('list', { name: 'Doubtful columns' }).getByRole('listitem')).toHaveText([
    /^day .*03\/04\/2024/,
    /^size .*line 402 has "big"/,
  ])
  await field(page, 'What to do with day').selectOption('text')
  await field(page, 'What to do with size').selectOption('ignore')
  await page.getByRole('combobox', { name: 'Target' }).selectOption('price')
  await field(page, 'Holdout').fill('2.5')
  await field(page, 'Rounds').fill('1,000k')
  await field(page, 'Name of the run').fill('First')
  await button(page, 'Launch').click()
  await expect(page.getByRole('main').getByRole('alert')).toHaveText([
    'Rounds must be at most 100,000.',
    'Holdout must be a whole number of rows, or a share such as 20%.',
  ])
  await expectAccessible(page)
  await field(page, 'Holdout').fill('20%')
  await field(page, 'Rounds').fill('3')
  await button(page, 'Launch').dblclick()
  await expect(page.getByText('on the holdout').first()).toBeVisible()

  const trees = page.locator('dt', { hasText: 'Trees' }).locator('+ dd')
  await page.getByRole('link', { name: 'Fit again' }).click()
  await field(page, 'Name of the run').fill('Further')
  await page.getByRole('combobox', { name: 'Start from' }).selectOption('own')
  await button(page, 'Launch').click()
  await expect(trees).toHaveText('6')
  await page.getByRole('link', { name: 'Fit again' }).click()
  await expect(field(page, 'Name of the run')).toHaveValue('Further')
  await button(page, 'Launch').click()
  await expect(trees).toHaveText('6')

  await button(page, 'Rename this run').click()
  await field(page, 'Name').fill('Renamed')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Renamed')
  expect((await get(workbench, 'runs')).runs.map(({ name }) => name)).toEqual(['Renamed', 'Further', 'First'])

  await button(page, 'Predict').click()
  await drop(page, { 'new.csv': 'day,rooms\n03/04/2024,1\n03/04/2024,many\n03/04/2024,2\n' })
  await expect(page.getByRole('dialog').getByRole('alert')).toHaveText(/"many"\. Correct the cell\.$/)
})

test("a shell's fit and a bench are run again", async ({ page, workbench }) => {
  writeFileSync(join(workbench.folder, 'flats.csv'), flatsCsv(300))
  const { runId, modelHash } = await workbench.cli('fit', '--data', 'flats.csv', '--target', 'rent', '--rounds', '2')
  await page.goto(`/fit?like=${runId}`)
  await expect(page.getByText('flats.csv is read again')).toBeVisible()
  await button(page, 'Launch').click()
  await expect(page.getByText(modelHash)).toBeVisible()

  await page.goto('/benches/new')
  await field(page, 'Rows × columns').fill('1k x 4')
  await field(page, 'Settings of both').fill('rounds=1,holdout=10%')
  await field(page, 'After').fill('depth=99')
  await field(page, 'Smallest effect').fill('50%')
  await field(page, 'Most pairs').fill('6')
  await button(page, 'Start the bench').click()
  await expect(field(page, 'After')).toHaveAccessibleDescription(/^After, depth must be at most 16\./)
  await field(page, 'After').fill('depth=2')
  await button(page, 'Start the bench').dblclick()
  await page.getByRole('link', { name: 'Bench again' }).click({ timeout: 60_000 })
  await expect(field(page, 'After')).toHaveValue('depth=2')
  await button(page, 'Start the bench').click()
  await expect(page).toHaveURL(/benches\/j/)
  const { benches } = await get(workbench, 'benches')
  const [again, first] = await Promise.all(benches.map(({ id }) => get(workbench, `benches/${id}/request`)))
  expect([benches.length, again]).toEqual([2, first])
})

test('evidence is picked by name, and pasted rows may have a header', async ({ page, workbench }) => {
  await workbench.cli('import', resolve('examples/planted/level-loop.json.gz'))
  await open(page, '/campaigns')
  await button(page, 'New campaign').click()
  await field(page, 'Name').fill('Picked')
  await field(page, 'Baseline').fill('LEVEL')
  await page.getByRole('option', { name: /^level-loop/ }).click()
  await button(page, 'Start the campaign').click()

  await field(page, 'Lever').evaluate((input) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', 'Saves (µs)\tIdea\n800\tPin memory\nmuch\tFuse the optimizer\n')
    input.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
  })
  await page.keyboard.press('Enter')
  await expect(page.getByRole('row', { name: 'Pin memory' })).toContainText('800 µs')
  await page.reload()
  await expect(field(page, 'Lever')).toHaveValue('Fuse the optimizer')
  await button(page, 'Add').click()
  await expect(field(page, 'Price')).toHaveAccessibleDescription(/^Price: "much" is not a time/)

  await open(page, '/decisions/new')
  await field(page, 'Title').fill('Pin it')
  for (const name of ['pin mem', 'level-loop']) {
    await field(page, 'Evidence to link').fill(name)
    await expect(page.getByRole('listbox').getByRole('option')).toHaveText([new RegExp(name, 'i')])
    await expectAccessible(page)
    await page.keyboard.press('Enter')
  }
  await button(page, 'Record the decision').click()
  await expect(page.getByRole('list', { name: 'Evidence' })).toContainText('level-loop')
  await expect(page.getByRole('table', { name: 'Price list' })).toContainText('Pin memory')
})

test('the editor fits 1280 px, keeps refused text with its row, and takes a ninth writer calmly', async ({
  page,
  workbench,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 })
  const { id } = await post(workbench, 'models', { model: manyWriters(8) })
  await page.goto(`/models/${id}/edit`)
  await field(page, 'Row 9: buffer').fill('shared')
  await page.keyboard.press('Enter')
  await expect(field(page, 'Row 9: buffer')).toHaveAccessibleDescription(/^Buffer: 9 nodes that can move/)
  expect(await button(page, 'Remove n8 to n9').evaluate((last) => last.getBoundingClientRect().right)).toBeLessThan(
    1260,
  )
  await expect(button(page, 'Save as a new model')).toBeDisabled()
  await field(page, 'Row 9: buffer').fill('')

  await field(page, 'n2 on the CPU').fill('fast')
  await button(page, 'Remove n0').click()
  await expect(field(page, 'n2 on the CPU')).toHaveValue('fast')
  await expect(field(page, 'n3 on the CPU')).toHaveValue('1 s')
  await expect(page.getByRole('main').getByRole('status')).toContainText('Steps, row 2, Time on the CPU: "fast"')

  expect((await send(workbench, 'models', { model: manyWriters(9) })).status).toBe(400)
  // As an earlier version stored it.
  const database = new Database(join(workbench.home, 'ledger.db'))
  database
    .prepare("INSERT INTO PlacementModel (id, name, model) VALUES ('m9', 'Nine', ?)")
    .run(JSON.stringify(manyWriters(9)))
  database.close()
  await page.goto('/models/m9')
  await expect(page.getByText('It cannot be ranked until it is edited.')).toBeVisible()
  await button(page, 'Delete this model').click()
  await button(page, 'Delete').click()
  await expect(page).toHaveURL('/models')
})

test('Compare takes dropped files, tells them apart, and lets a benchmark be named on each side', async ({ page }) => {
  const hyperfine = (commands: Record<string, number>) =>
    JSON.stringify({
      results: Object.entries(commands).map(([command, mean]) => {
        const times = [0.99, 1, 1.01, 1].map((share) => share * mean)
        return { command, mean, stddev: mean / 100, median: mean, min: times[0], max: times[2], times }
      }),
    })
  await page.goto('/benches/compare')
  await expect(page.getByText('No results to compare')).toBeVisible()
  await drop(page, {
    'a/results.json': hyperfine({ eager: 2, lazy: 3 }),
    'b/results.json': hyperfine({ fused: 1, slow: 4 }),
  })
  await expect(page.getByRole('main').getByRole('alert')).toContainText('Name one on each side')
  await expect(page.getByRole('combobox', { name: 'Before', exact: true }).getByRole('option')).toHaveText([
    'Choose a file',
    /^results\.json, .*fused \(1\.00 s\)/,
    /^results\.json, .*eager \(2\.00 s\)/,
  ])
  await page.getByRole('combobox', { name: 'Benchmark before' }).selectOption('eager')
  await page.getByRole('combobox', { name: 'Benchmark after' }).selectOption('fused')
  await expect(page.getByRole('row', { name: 'eager → fused' })).toContainText('faster')
  await expectAccessible(page)
})

test("the import dialog shows an import's error itself", async ({ page }) => {
  await open(page, '/runs')
  await button(page, 'Import').first().click()
  await page.getByRole('textbox', { name: 'Or paste lap lines' }).fill('no laps here')
  await button(page, 'Import lap lines').click()
  await expect(page.getByRole('dialog').getByRole('alert')).toBeVisible()
  await page.getByRole('textbox', { name: 'Or paste lap lines' }).fill('grow-profile: find=2.32s')
  await button(page, 'Import lap lines').click()
  await expect(page).toHaveURL(/\/runs\/r/)
})

test('a campaign of 10,000 levers draws a page of them', async ({ page, workbench }) => {
  const { id } = await post(workbench, 'campaigns', { name: 'Many', baseline: '100 s' })
  await post(workbench, 'levers', { campaign: id, title: 'Lever 0', price: '1 ms' })
  const database = new Database(join(workbench.home, 'ledger.db'))
  database.exec(`
    WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < 9999)
    INSERT INTO Lever (id, campaignId, title, notes, pricing, criterion, author, at)
    SELECT 'l' || n, campaignId, 'Lever ' || n, notes, pricing, criterion, author, at FROM counted, Lever WHERE seq = 1`)
  database.close()
  const answer = page.waitForResponse(new RegExp(`/api/campaigns/${id}`))
  await page.goto(`/campaigns/${id}`)
  await expect(page.getByText('1–50 of 10,000')).toBeVisible()
  expect((await (await answer).body()).length).toBeLessThan(100_000)
  await button(page, 'Next page').click()
  await expect(page.getByText('51–100 of 10,000')).toBeVisible()
  await expect(page.getByRole('list', { name: 'Waterfall' }).getByRole('listitem').last()).toHaveText(
    '9,971 more levers−9.97 s',
  )
  expect(await page.locator('main *').count()).toBeLessThan(2000)
  await field(page, 'Search levers').fill('lever 9876')
  await expect(page.getByRole('table', { name: 'Price list' }).getByRole('link', { name: /^Lever/ })).toHaveText([
    'Lever 9876',
  ])
})
