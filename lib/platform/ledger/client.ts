import { AsyncLocalStorage } from 'node:async_hooks'
import { join } from 'node:path'
import { setFlagsFromString } from 'node:v8'
import { homeFolder } from '@/lib/core/paths'
import { V8_FLAGS } from '../v8-flags'
import { PrismaClient, type Prisma } from './generated/client'
import { BUSY_TIMEOUT_MS } from './migrate'
import { discard, openLedger, type Opened } from './open'
import { tendReserve } from './reserve'
import { SafeSqlite } from './safe-sqlite'

export type Ledger = Prisma.TransactionClient

interface Connection {
  client: PrismaClient
  opened: Opened
  checkedAt: number
}

interface Connections {
  clients: Map<string, Connection>
  transaction: AsyncLocalStorage<{ open?: Ledger }>
}

// Next loads this module once for each bundle, and two connections in one process would block each other.
const shared = globalThis as { lapbookLedger?: Connections }
const { clients, transaction }: Connections = (shared.lapbookLedger ??= {
  clients: new Map<string, Connection>(),
  transaction: new AsyncLocalStorage(),
})

const RECHECK_COPY_MS = 2000
const LAST_READS_MS = 60_000
const TRANSACTION_LIMIT_MS = 30 * 60_000

export const LEDGER_FILE = 'ledger.db'

export function ledgerPath(): string {
  return join(homeFolder(), LEDGER_FILE)
}

function connect(opened: Opened): Connection {
  setFlagsFromString(V8_FLAGS.join(' '))
  const client = new PrismaClient({
    adapter: new SafeSqlite({ url: opened.path, timeout: BUSY_TIMEOUT_MS }, opened.copy?.refusal),
    transactionOptions: { maxWait: TRANSACTION_LIMIT_MS, timeout: TRANSACTION_LIMIT_MS },
  })
  if (opened.copy) process.once('exit', () => discard(opened))
  return { client, opened, checkedAt: Date.now() }
}

async function disconnect({ client, opened }: Connection): Promise<void> {
  await client.$disconnect()
  discard(opened)
}

/** One that reads from a copy moves on when the ledger changes, or takes writes again. */
function connection(): Connection {
  const home = process.env.LAPBOOK_HOME ?? ''
  const known = clients.get(home)
  if (known && (!known.opened.copy || Date.now() - known.checkedAt < RECHECK_COPY_MS)) return known
  const opened = openLedger(ledgerPath(), known?.opened)
  const current = opened === known?.opened ? { ...known, checkedAt: Date.now() } : connect(opened)
  if (known && opened !== known.opened) setTimeout(() => void disconnect(known), LAST_READS_MS).unref()
  clients.set(home, current)
  return current
}

/** The ledger, up to date, for a connection of one's own. */
export const openedLedger = (): Opened => connection().opened

/** Refuses work that ends in a write, before it is done, if the data folder takes none. */
export function assertWritable(): void {
  const { copy } = openedLedger()
  if (copy) throw copy.refusal
}

/** The database of the data folder; inside `transact`, that transaction. */
export function ledger(): Ledger {
  return transaction.getStore()?.open ?? connection().client
}

/** Makes all that `work` writes through `ledger()` one transaction. Inside another, it joins that one. */
export async function transact<Result>(work: () => Promise<Result>): Promise<Result> {
  if (transaction.getStore()?.open) return work()
  const { client, opened } = connection()
  if (!opened.copy) tendReserve()
  return client.$transaction(async (open) => {
    const scope: { open?: Ledger } = { open }
    try {
      return await transaction.run(scope, async () => await work())
    } finally {
      scope.open = undefined
    }
  })
}

export async function closeLedger(): Promise<void> {
  const open = [...clients.values()]
  clients.clear()
  await Promise.all(open.map(disconnect))
}
