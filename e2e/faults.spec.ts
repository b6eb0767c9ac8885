import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { runCli } from '@/lib/testing/run-cli'
import { expect, test } from './workbench'

const post = (workbench, path, body) => workbench.fetch(`/api/${path}`, { method: 'POST', body: JSON.stringify(body) })
const decide = (workbench, title) => workbench.cli('decisions', 'add', title, '--status=adopted', `--text=${title}`)

test('an open page follows a backup and a restore', async ({ page, workbench }) => {
  await decide(workbench, 'Kept')
  await workbench.cli('backup', 'ledger.tar.gz')
  await post(workbench, 'decisions', { title: 'Undone', status: 'adopted', text: 'Later' })
  await page.goto('/decisions')
  await expect(page.getByText('Undone')).toBeVisible()
  await workbench.cli('restore', 'ledger.tar.gz')
  await expect(page.getByText('Undone')).toBeHidden()
  await expect(page.getByText('Kept').first()).toBeVisible()
  expect((await post(workbench, 'decisions', { title: 'Next', status: 'adopted', text: 'On' })).status).toBe(200)
})

test('50 live viewers and a busy script meet no limit', async ({ workbench }) => {
  const viewers = await Promise.all(Array.from({ length: 50 }, () => workbench.fetch('/api/live')))
  const statuses = new Set(viewers.map(({ status }) => status))
  async function readOften() {
    for (let turn = 0; turn < 50; turn++) {
      const response = await workbench.fetch('/api/runs')
      await response.text()
      statuses.add(response.status)
    }
  }
  await Promise.all(viewers.map(readOften))
  await Promise.all(viewers.map(({ body }) => body.cancel()))
  expect([...statuses]).toEqual([200])
})

test('markup, formulas, escapes and shell syntax stay text', async ({ page, workbench }) => {
  const text = '=1+1 <img src=x class=planted> $(touch planted)'
  const span = (name, cat, pid) => ({
    ph: 'X',
    name,
    cat,
    pid,
    tid: 7,
    ts: 0,
    dur: 900,
    args: { stream: 7, device: 0 },
  })
  const traceEvents = [span(`${text}\u001b[2J`, 'user_annotation', 1), span(`${text}\u001b]0;x\u0007`, 'kernel', 0)]
  const { runs } = await (await post(workbench, `imports?name=${encodeURIComponent(text)}`, { traceEvents })).json()
  const decision = await decide(workbench, text)

  const run = `/runs/${runs[0].id}`
  for (const path of ['/runs', run, `${run}/laps`, `${run}/device`, '/decisions', `/decisions/${decision.id}`]) {
    await page.goto(path)
    await expect(page.locator('main')).toContainText('<img src=x class=planted>')
    await expect(page.locator('.planted')).toHaveCount(0)
  }
  const { stdout, stderr } = await runCli(['explain', runs[0].id], { env: { LAPBOOK_HOME: workbench.home } })
  expect(stdout).toContain('<img')
  expect(stdout + stderr).not.toContain('\u001b')
  expect(existsSync(join(workbench.folder, 'planted'))).toBe(false)
})
