import { micromark } from 'micromark'
import { gfm, gfmHtml } from 'micromark-extension-gfm'

/** Markup that is safe to send. Only `html` and `markdown` make it. */
export interface Html {
  readonly markup: string
}

type Content = Html | string | number | false | null | undefined | readonly Content[]

function render(content: Content): string {
  if (content === false || content == null) return ''
  if (typeof content !== 'object') return String(content).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)
  return 'markup' in content ? content.markup : content.map(render).join('')
}

/** A template in which every value is text, unless it is Html already. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return { markup: parts.map((part, index) => part + render(values[index])).join('') }
}

/** micromark writes raw HTML as text, and drops addresses that would run a script. A picture becomes a link to it. */
export function markdown(text: string): Html {
  const markup = micromark(text, { extensions: [gfm()], htmlExtensions: [gfmHtml()] })
  return { markup: markup.replace(/<img src="([^"]*)" alt="([^"]*)"[^>]*>/g, '<a href="$1">[$2]</a>') }
}

/** A sentence in which backticks mark names. */
export function withCode(text: string): Html {
  return html`${text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 0 ? part : html`<code>${part}</code>`))}`
}
