import { Command, CommanderError } from 'commander'
import { codeOf, describeFailure, isInputError } from '@/lib/core/errors'
import { Exit } from '@/lib/core/exit-codes'
import '@/lib/features'
import { installedBy } from '@/lib/platform/installed'
import { printError, setJsonOutput } from '@/lib/platform/terminal/output'
import packageJson from '@/package.json' with { type: 'json' }

async function buildProgram(words: string[]): Promise<Command> {
  const program = new Command('lapbook')
    .description(packageJson.description)
    .version(packageJson.version)
    .option('--json', 'print one JSON document on stdout')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
    .exitOverride()
  // Only the command that runs is loaded; help and a mistyped name need them all.
  const wanted = words.find((word) => !word.startsWith('-'))
  const all = [...installedBy(({ commands }) => commands)].sort(([a], [b]) => (a < b ? -1 : 1))
  const named = all.filter(([name]) => name === wanted)
  const asksVersion = ['--version', '-V'].includes(words[0])
  for (const [name, load] of named.length > 0 || asksVersion ? named : all) {
    const { define } = await load()
    define(program.command(name))
  }
  return program
}

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return 0
    if (error.code !== 'commander.help') printError(error.message.replace(/^error: /, ''))
    return Exit.BadInput
  }
  printError(describeFailure(error))
  if (isInputError(error)) return Exit.BadInput
  if (process.env.LAPBOOK_DEBUG) console.error(error)
  return Exit.Failure
}

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error
  process.exit()
})

const words = process.argv.slice(2)
// What follows `--` is a user's own command.
setJsonOutput(words.slice(0, [...words, '--'].indexOf('--')).includes('--json'))
buildProgram(words)
  .then((program) => program.parseAsync(words, { from: 'user' }))
  .catch((error: unknown) => (process.exitCode = exitCodeFor(error)))
