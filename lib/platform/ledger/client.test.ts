import { execFile } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { scratchHome } from '@/lib/testing/scratch-home'
import { V8_FLAGS } from '../v8-flags'
import { ledger, ledgerPath, transact } from './client'
import { PrismaClient } from './generated/client'
import { createRun } from './runs'
import { SafeSqlite } from './safe-sqlite'

scratchHome()

/** Read through a connection of its own, so only what is committed counts. */
function namesOnDisk(kind) {
  const database = new Database(ledgerPath(), { readonly: true })
  const names = database.prepare('SELECT name FROM Run WHERE kind = ? ORDER BY name').pluck().all(kind)
  database.close()
  return names
}

test("a write made during another caller's transaction survives that one's rollback", async () => {
  let isOpen = false
  const doomed = transact(async () => {
    await createRun({ kind: 'overlap', name: 'doomed' })
    isOpen = true
    await sleep(100)
    throw new Error('roll back')
  })
  while (!isOpen) await sleep(1)
  const bystander = ledger()
    .run.create({ data: { id: 'bystander', kind: 'overlap', name: 'bystander' } })
    .then(() => 'written')
  await expect(doomed).rejects.toThrow('roll back')
  expect(await bystander).toBe('written')
  expect(namesOnDisk('overlap')).toEqual(['bystander'])
})

test('writes after a busy error reach the disk', async () => {
  await ledger().run.count()
  const impatient = new PrismaClient({ adapter: new SafeSqlite({ url: ledgerPath(), timeout: 20 }) })
  const create = (client, name) => client.run.create({ data: { id: name, kind: 'busy', name } })
  await impatient.run.count()
  const rival = new Database(ledgerPath())
  rival.exec('BEGIN IMMEDIATE')
  await expect(create(impatient, 'refused')).rejects.toThrow()
  await expect(impatient.$transaction((inside) => create(inside, 'refused too'))).rejects.toThrow()
  rival.exec('ROLLBACK').close()

  await create(impatient, 'after 1')
  await impatient.$transaction((inside) => create(inside, 'after 2'))
  await create(impatient, 'after 3')
  expect(namesOnDisk('busy')).toEqual(['after 1', 'after 2', 'after 3'])
  await impatient.$disconnect()
})

test('transactions that read and then write, from three processes on a new database, all land', async () => {
  const script = `
    const { ledger, transact } = await import('./lib/platform/ledger/client.ts')
    for (let i = 0; i < 60; i++) await transact(async () => {
      const count = await ledger().run.count()
      await ledger().run.create({ data: { id: 'r' + count, kind: 'race', name: 'x' } })
    })
    console.log(await ledger().run.count())`
  const env = { ...process.env, LAPBOOK_HOME: `${process.env.LAPBOOK_HOME}/race` }
  const args = ['--import', 'tsx', '--input-type=module', '--eval', script]
  const results = await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, args, { env })))
  expect(Math.max(...results.map(({ stdout }) => Number(stdout)))).toBe(180)
})

test('V8 knows every flag that Lapbook sets', async () => {
  const { stderr } = await promisify(execFile)(process.execPath, [...V8_FLAGS, '--eval', '0'])
  expect(stderr).toBe('')
})
