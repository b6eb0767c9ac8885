import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { untilAtRest } from './rest'

test("a bench waits for a waiting program's helper, but not for ever", async () => {
  const program = spawn('sh', ['-c', `sh -c 'echo $$; while :; do :; done' & exec sleep 60`], { detached: true })
  onTestFinished(() => void process.kill(-program.pid, 'SIGKILL'))
  const helper = Number(await once(program.stdout, 'data'))
  await expect.poll(() => untilAtRest(Date.now() + 300), { timeout: 20_000 }).toBe(false)
  process.kill(helper, 'SIGSTOP')
  expect(await untilAtRest(Date.now() + 20_000)).toBe(true)
})
