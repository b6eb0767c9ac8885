import { createElement } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import Markdown from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { expect, test } from 'vitest'
import { buildReport } from './build-report'
import { designSchema } from './design'
import { benchMarkdown } from './markdown'

function rendered(after) {
  const plan = { name: after, kind: 'commands', design: designSchema.parse({}), labels: { before: 'old', after } }
  const samples = Array.from({ length: 12 }, (_, index) => ({
    ...(index % 2 ? { arm: 'after', value: 1 } : { arm: 'before', value: 2 }),
    wallS: 1,
    pod: 'p1',
    numbers: {},
    warmUp: false,
  }))
  const record = { id: 'j1', status: 'done', example: false, createdAt: '', samples, notes: [] }
  const markdown = benchMarkdown(buildReport(plan, record))
  return renderToStaticMarkup(createElement(Markdown, { remarkPlugins: [remarkGfm] }, markdown))
}

test('gives the verdict, the interval and every pair', () => {
  const html = rendered('new')
  expect(html).toContain('<h3>new: faster</h3>')
  expect(html).toContain(
    'After is 2.00× as fast: wall time went from 2.00 s to 1.00 s, −50.0% (−50.0% to −50.0%, 6 pairs).',
  )
  expect(html.match(/<td[^>]*>before<\/td>/g)).toHaveLength(6)
})

test('keeps a command as text', () => {
  const html = rendered('cat *a* | tee `b`\n# [c](d) <img> https://example.com www.example.com @team')
  expect(html).toContain('<td>after: cat *a* | tee `b` # [c](d) &lt;img&gt; https:')
  expect(html).not.toMatch(/<(a|em|code|img|h1)\b|@team/)
})
