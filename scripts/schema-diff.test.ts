import { expect, test } from 'vitest'
import { missingSql } from './schema-diff'

test('the migrations and the Prisma schema agree', async () => {
  expect(await missingSql()).toBe('')
})
