import { expect, test } from './workbench'

const rows = Array.from({ length: 500 }, (_, row) => `${row === 400 ? 'big' : row},${row % 7},${row % 3}`)
const TABLE = ['size,rooms,kind', ...rows].join('\n')

async function send({ fetch }, path, body) {
  const response = await fetch(`/api/${path}`, {
    method: 'POST',
    body: typeof body === 'string' ? body : JSON.stringify(body),
  })
  expect(response.ok, await response.clone().text()).toBe(true)
  return response.json()
}

async function uploaded(workbench) {
  const { id } = await send(workbench, 'uploads?name=flats.csv', TABLE)
  return { type: 'upload', uploadId: id, target: 'kind' }
}

test('what only the engine can refuse comes back beside its field', async ({ page, workbench }) => {
  const data = { ...(await uploaded(workbench)), ignore: 'size' }
  const { runId } = await send(workbench, 'fits', { data, settings: { objective: 'logloss', holdout: 900, rounds: 2 } })
  await page.goto(`/runs/${runId}`)
  const launch = page.getByRole('button', { name: 'Launch' })
  const faults = { Holdout: /^Holdout: keeping 900 of 500 rows/, Target: /The target of row 3 is 2; logloss needs/ }
  const corrections = {
    Holdout: () => page.getByRole('textbox', { name: 'Holdout' }).fill('10%'),
    Target: () => page.getByRole('combobox', { name: 'Objective' }).selectOption('softmax'),
  }
  for (const label of ['Holdout', 'Target']) {
    await page.getByRole('link', { name: 'Correct it' }).click()
    const atFault = page.locator('[aria-invalid=true]')
    await expect(atFault).toHaveAccessibleName(new RegExp(`^${label}`))
    await expect(atFault).toHaveAccessibleDescription(faults[label])
    await expect(atFault).toBeFocused()
    await corrections[label]()
    await launch.click()
  }
  await expect(page.getByText('on the holdout').first()).toBeVisible()
})

test("a bench and a ladder that fail on a table name the form's field, not a flag", async ({ page, workbench }) => {
  const data = await uploaded(workbench)
  const bench = await send(workbench, 'benches', { arms: { kind: 'engine', data, before: {}, after: { depth: 2 } } })
  await send(workbench, 'ladders', { data, variants: [{ depth: 2 }], rounds: [1, 2] })
  for (const path of [`/benches/${bench.id}`, '/frontier']) {
    await page.goto(path)
    await expect(page.getByRole('main')).toContainText(/"big".*name the column in “/)
    await expect(page.getByRole('main')).not.toContainText('--text')
  }
  await page.goto('/pods')
  await expect(page.getByRole('table', { name: 'History' })).toContainText('"big"')
  await expect(page.getByRole('main')).not.toContainText('--text')
})
