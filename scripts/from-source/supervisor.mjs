import './register.mjs'

await import('../../lib/supervisor/main.ts')
