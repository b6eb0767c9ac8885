import { PrismaBetterSqlite3 } from '@prisma/adapter-better-sqlite3'
import { Mutex } from 'async-mutex'
import type Database from 'better-sqlite3'

type Adapter = Awaited<ReturnType<PrismaBetterSqlite3['connect']>>

/**
 * Prisma's adapter runs every caller on one connection, so a write made while another caller's transaction is open
 * joins it, and is rolled back with it. Here such a write waits, and no failure leaves a transaction open behind it.
 */
export class SafeSqlite extends PrismaBetterSqlite3 {
  override async connect(): Promise<Adapter> {
    const adapter = await super.connect()
    const { client } = adapter as unknown as { client: Database.Database }
    client.pragma('synchronous = FULL')
    const turn = new Mutex()
    const query = adapter.queryRaw.bind(adapter)
    const execute = adapter.executeRaw.bind(adapter)
    const begin = adapter.startTransaction.bind(adapter)

    adapter.queryRaw = (sql) => turn.runExclusive(() => query(sql))
    adapter.executeRaw = (sql) => turn.runExclusive(() => execute(sql))
    adapter.startTransaction = async (level) => {
      const release = await turn.acquire()
      const finish = (): void => {
        try {
          if (client.inTransaction) client.exec('ROLLBACK')
        } finally {
          release()
        }
      }
      const transaction = await begin(level).catch((error: unknown) => {
        finish()
        throw error
      })
      for (const ending of ['commit', 'rollback'] as const) {
        const end = transaction[ending].bind(transaction)
        transaction[ending] = () => end().finally(finish)
      }
      try {
        // A transaction that reads first cannot wait for the write lock later, so it takes the lock now.
        client.exec('COMMIT; BEGIN IMMEDIATE')
      } catch (error) {
        await transaction.rollback()
        throw error
      }
      return transaction
    }
    return adapter
  }
}
