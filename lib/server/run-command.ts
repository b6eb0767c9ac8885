import { execFile } from 'node:child_process'
import { createInterface } from 'node:readline'
import { InputError } from '@/lib/input-error'
import { programPath } from '@/lib/paths'

const EXIT_BAD_INPUT = 2
const MAX_OUTPUT_BYTES = 256e6

/** Runs a `lapbook` command for its JSON document, so that heavy or native work cannot stall or crash the server. */
export function runCommand<Document>(
  args: string[],
  signal?: AbortSignal,
  onNote?: (line: string) => void,
): Promise<Document> {
  return new Promise((resolve, reject) => {
    const options = { maxBuffer: MAX_OUTPUT_BYTES, signal }
    const { stderr } = execFile(process.execPath, [programPath('cli'), '--json', ...args], options, (error, stdout) => {
      if (!error) return resolve(JSON.parse(stdout) as Document)
      const said = stdout.startsWith('{"error":') ? (JSON.parse(stdout) as { error: string }).error : undefined
      const message = said ?? `lapbook ${args[0]} died (${error.signal ?? error.code}); it may have run out of memory.`
      reject(error.code === EXIT_BAD_INPUT ? new InputError(message) : new Error(message))
    })
    if (onNote && stderr) createInterface({ input: stderr }).on('line', onNote)
  })
}
