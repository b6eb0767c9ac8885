import js from '@eslint/js'
import next from '@next/eslint-plugin-next'
import { defineConfig, globalIgnores } from 'eslint/config'
import reactHooks from 'eslint-plugin-react-hooks'
import globals from 'globals'
import tseslint from 'typescript-eslint'

const TESTS = ['**/*.test.ts', 'e2e/**']
const PURE = ['text', 'profile', 'analysis', 'placement', 'bench', 'sync', 'decisions', 'pods']
/** From the bottom up: a layer imports only those before it. */
const LAYERS = [PURE, ['engine'], ['runner'], ['ledger'], ['supervisor'], ['server'], ['cli']]

const PRISMA = {
  regex: '^(@prisma/|better-sqlite3$|@/lib/ledger/(generated/|client$))',
  message: 'Only lib/ledger touches the database.',
}
const UI = { regex: '^(react|next/|@/app/|@/components/)', message: 'lib/ knows nothing of the UI.' }
const PROCESSES = { regex: '^node:child_process$', message: 'The pure folders start no processes.' }

const restrict = (files, patterns) => ({
  files,
  ignores: TESTS,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
})

const layerRules = LAYERS.map((folders, index) => {
  const above = LAYERS.slice(index + 1).flat()
  const patterns = [UI]
  if (above.length > 0) {
    patterns.push({ regex: `^(@/lib|\\.\\.)/(${above.join('|')})/`, message: 'Imports point down the layers.' })
  }
  if (!folders.includes('ledger')) patterns.push(PRISMA)
  if (folders === PURE) patterns.push(PROCESSES)
  return restrict(
    folders.map((folder) => `lib/${folder}/**`),
    patterns,
  )
})

export default defineConfig(
  globalIgnores(['.*/', 'dist', 'build', 'lib/ledger/generated', '**/*.generated.ts', 'next-env.d.ts', 'test-results']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [tseslint.configs.recommendedTypeCheckedOnly],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': 'error',
    },
  },
  {
    files: ['{app,components}/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended, next.configs.recommended],
  },
  restrict(['{app,components}/**'], [PRISMA]),
  layerRules,
)
