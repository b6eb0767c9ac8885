import { createWriteStream } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { describeFailure, isDiskFull, isInputError } from '@/lib/core/errors'
import { parseInput } from '@/lib/core/schema-fields'
import { withScratch } from '@/lib/platform/ledger/scratch'
import { answerOnce, KEY_HEADER } from './answer-once'
import { takesJsonBody, type Endpoint } from './endpoints'
import { contextOf, isFileOutput, type Context, type Download } from './operation'
import { answerInPool } from './pool'
import { bodyChunks, queryReader, readJsonBody } from './request'
import { shareAnswers } from './shared-answers'
import { answerOf } from './worker'

export type Responder = (request: Request, parameters: Record<string, string>) => Promise<Response>

const CLIENT_LEFT = 499

function refusal(error: unknown): Response {
  if (isInputError(error)) {
    const { message, faults } = error
    return Response.json({ error: message, faults }, { status: error.name === 'NotFoundError' ? 404 : 400 })
  }
  console.error(error)
  return Response.json({ error: describeFailure(error) }, { status: isDiskFull(error) ? 507 : 500 })
}

function responseOf({ output }: Endpoint, { name, body, headers }: Download): Response {
  const contentType = isFileOutput(output) ? output.contentType : 'application/json'
  const saved = name && {
    'content-disposition': `attachment; filename="${name.replace(/[^\w.-]+/g, '_')}"; filename*=UTF-8''${encodeURIComponent(name)}`,
  }
  return new Response(body, { headers: { 'content-type': contentType, ...saved, ...headers } })
}

/** Lends `work` the request's body as a file, if the endpoint takes one. */
function withFile<Result>(
  { maxFileBytes }: Endpoint,
  request: Request,
  work: (file: string) => Promise<Result>,
): Promise<Result> {
  if (maxFileBytes === undefined) return work('')
  return withScratch(async (folder) => {
    const file = join(folder, 'upload')
    await pipeline(bodyChunks(request, maxFileBytes), createWriteStream(file))
    return work(file)
  })
}

/** Lines of JSON: each report, then `done` with the output or `failed` with the error. */
function progressLines(
  answer: (report: Context['report'], onReceived: () => void) => Promise<Download>,
): Promise<Response> {
  const { readable, writable } = new TextEncoderStream()
  const writer = writable.getWriter()
  const send = (line: object): void => void writer.write(`${JSON.stringify(line)}\n`).catch(() => undefined)
  const response = new Response(readable, { headers: { 'content-type': 'application/x-ndjson' } })
  // Browsers read no answer until they have sent the whole body, so it starts only then.
  return new Promise((resolve) => {
    void answer(send, () => resolve(response))
      .then(({ body }) => send({ stage: 'done', ...(JSON.parse(body as string) as object) }))
      .catch((error: unknown) => send({ stage: 'failed', error: describeFailure(error) }))
      .finally(() => {
        resolve(response)
        writer.close().catch(() => undefined)
      })
  })
}

/** An operation's face in the API. */
export function responderOf(endpoint: Endpoint): Responder {
  const { isHeavy, isNative, isShared } = endpoint
  const readFields: (request: Request) => object | Promise<object> = takesJsonBody(endpoint)
    ? readJsonBody
    : queryReader(endpoint.input)
  const share = shareAnswers<Download>()

  async function respond(request: Request, fields: object): Promise<Response> {
    const input = parseInput(endpoint.input, fields)
    const answer = (report?: Context['report'], onReceived?: () => void): Promise<Download> =>
      withFile(endpoint, request, async (file) => {
        onReceived?.()
        const context = contextOf({ file, report })
        if (!isNative && !(await isHeavy?.(input, context))) return answerOf(endpoint, input, context)
        // One viewer who leaves must not cancel an answer that others wait for.
        return answerInPool(
          endpoint,
          fields,
          context,
          isShared || request.headers.has(KEY_HEADER) ? undefined : request.signal,
        )
      })
    if (endpoint.progress && input.progress) return progressLines(answer)
    const key = takesJsonBody(endpoint) && !isFileOutput(endpoint.output) && request.headers.get(KEY_HEADER)
    if (key) return responseOf(endpoint, await answerOnce(key, [endpoint.route, fields], answer))
    return responseOf(endpoint, await (isShared ? share(JSON.stringify(fields), answer) : answer()))
  }

  return async (request, parameters) => {
    try {
      return await respond(request, { ...(await readFields(request)), ...parameters })
    } catch (error) {
      // A viewer who left is no fault, and reads no answer.
      if (request.signal.aborted) return new Response(null, { status: CLIENT_LEFT })
      return refusal(error)
    }
  }
}
