import './register.mjs'

await import('../../lib/runner/main.ts')
