import { execFile } from 'node:child_process'
import { createInterface } from 'node:readline'
import { pipeline } from 'node:stream/promises'
import { Exit } from '@/lib/exit-codes'
import { InputError } from '@/lib/input-error'
import { programPath } from '@/lib/paths'

const MAX_OUTPUT_BYTES = 256e6

interface CommandOptions {
  signal?: AbortSignal
  onNote?: (line: string) => void
  stdin?: Iterable<string | Uint8Array>
}

/** Runs a `lapbook` command, so that heavy or native work cannot stall or crash the server. Gives its JSON as text. */
export function commandOutput(args: string[], { signal, onNote, stdin = [] }: CommandOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = { maxBuffer: MAX_OUTPUT_BYTES, signal }
    const child = execFile(process.execPath, [programPath('cli'), '--json', ...args], options, (error, stdout) => {
      if (!error) return resolve(stdout)
      const said = stdout.startsWith('{"error":') ? (JSON.parse(stdout) as { error: string }).error : undefined
      const message = said ?? `lapbook ${args[0]} died (${error.signal ?? error.code}); it may have run out of memory.`
      reject(error.code === Exit.BadInput ? new InputError(message) : new Error(message))
    })
    // A command that fails stops reading, and its exit says more than the broken pipe does.
    if (child.stdin) pipeline(stdin, child.stdin).catch(() => undefined)
    if (onNote && child.stderr) createInterface({ input: child.stderr }).on('line', onNote)
  })
}

/** The same, for the document itself. */
export async function runCommand<Document>(
  args: string[],
  signal?: AbortSignal,
  onNote?: (line: string) => void,
): Promise<Document> {
  return JSON.parse(await commandOutput(args, { signal, onNote })) as Document
}
