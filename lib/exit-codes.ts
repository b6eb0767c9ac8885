/** What a command's exit code means. Scripts rely on these. */
export const Exit = {
  /** A failed gate, an invalid bench, or a plan over its budget. */
  Rejected: 1,
  BadInput: 2,
  Failure: 3,
  Interrupted: 130,
} as const
