import type { z } from 'zod'

type Issue = z.core.$ZodIssue
export type LineFinder = (path: PropertyKey[]) => number | undefined

const SHOWN_ISSUES = 5

/** A user's value for a message: quoted, escaped and short. */
export function quote(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : (JSON.stringify(value) ?? 'nothing')
  return text.length > 60 ? `${text.slice(0, 59)}…` : text
}

/** The first few of a user's values, for a message. */
export function quoteList(values: readonly unknown[], most: number = 12): string {
  const shown = values.slice(0, most).map(quote).join(', ')
  return values.length > most ? `${shown} and ${values.length - most} more` : shown
}

function fieldName(path: PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`))
  return steps.join('').replace(/^\./, '')
}

/** A union's fault is that of the one branch whose type the value has, if there is just one. */
function closestBranch(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue]
  const isOtherType = (inner: Issue): boolean => inner.code === 'invalid_type' && inner.path.length === 0
  const near = issue.errors.filter((branch) => !branch.some(isOtherType))
  if (near.length !== 1) return [issue]
  return near[0].flatMap((inner) => closestBranch({ ...inner, path: [...issue.path, ...inner.path] }))
}

function explain(issue: Issue): string {
  if (issue.code === 'unrecognized_keys') return `unknown field ${quoteList(issue.keys)}`
  if (issue.code === 'custom') return issue.message
  if (issue.input === undefined) return 'is missing'
  const message = issue.message.replace(/^Invalid input: /, '').replace(/, received \w+$/, '')
  return `${message}, but it is ${quote(issue.input)}`
}

/** One line for each of the first few faults, naming the field and, if known, its line. */
export function describeIssues(issues: readonly Issue[], name: string, lineOf?: LineFinder): string {
  const faults = issues.slice(0, SHOWN_ISSUES).flatMap(closestBranch).slice(0, SHOWN_ISSUES)
  const lines = faults.map((issue) => {
    const line = lineOf?.(issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0]] : issue.path)
    const place = line === undefined ? name : `${name}, line ${line}`
    return [place, fieldName(issue.path), explain(issue)].filter(Boolean).join(': ')
  })
  if (issues.length > SHOWN_ISSUES) lines.push(`There are ${issues.length - SHOWN_ISSUES} more faults.`)
  return lines.join('\n')
}
