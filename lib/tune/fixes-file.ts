// The Python file that applies a tune's kept fixes to a real run.
import { formatMs } from '@/lib/core/format'
import { keptOf, type Tried, type Tune } from './report'
import { partsOf, type Part } from './spec'
import { describeEdit } from './wording'

export const FIXES_FILE = 'lapbook_tuned.py'
/** A file that starts otherwise is the user's own, and is never replaced. */
export const FIXES_HEADING = '# Written by `lapbook tune`.'

const comment = (text: string): string => `# ${text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ')}`

/** JSON's strings and numbers are Python's too. */
function entryOf({ id, settings: { source, ...settings } }: Part): string {
  const lines =
    typeof source === 'string' ? source.split(/(?<=\n)/).map((line) => `            ${JSON.stringify(line)}`) : []
  const value =
    lines.length > 0
      ? ['{"source": (', ...lines, '        )}'].join('\n')
      : JSON.stringify(settings).replaceAll(':', ': ')
  return `        ${JSON.stringify(id)}: ${value},`
}

const linesOf = (fix: Tried): string[] => [
  `        ${comment(`${describeEdit(fix)}: saved ${formatMs(fix.measured?.savedMs)}`)}`,
  ...partsOf([fix]).map(entryOf),
]

/** `hooks` is the folder of the package that does the work. */
export function fixesFile(tune: Tune, hooks: string): string {
  return [
    `${FIXES_HEADING} Apply it with \`lapbook run -- COMMAND\`, or import it first in your script.`,
    comment(`Tune ${tune.id} of: ${tune.command}`),
    comment(tune.sentence),
    'import os',
    'import sys',
    '',
    `sys.path.append(os.environ.get("LAPBOOK_HOOKS", ${JSON.stringify(hooks)}))`,
    'from lapbook_hooks import speedups',
    '',
    'speedups.apply(',
    '    {',
    ...keptOf(tune).flatMap(linesOf),
    '    }',
    ')',
    '',
  ].join('\n')
}
