import './register.mjs'

await import('../../lib/cli/main.ts')
