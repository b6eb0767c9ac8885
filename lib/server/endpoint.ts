import { buffer, text } from 'node:stream/consumers'
import { z } from 'zod'
import { describeFailure, isDiskFull, isInputError, messageOf } from '@/lib/errors'
import { formatBytes } from '@/lib/format'
import { InputError } from '@/lib/input-error'
import { fieldsOf, parseInput, valueFromText } from '@/lib/schema-fields'
import { MAX_DOCUMENT_BYTES } from '@/lib/text/document'
import { commandOutput } from './run-command'
import { shareAnswers } from './shared-answers'

/** A method and a path, with parameters in braces: `GET /api/runs/{id}`. */
export type Route = `${'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} /api/${string}`

export interface EndpointDefinition<Name extends Route, Input extends z.ZodObject, Output> {
  route: Name
  summary: string
  /** The path's parameters, and beside them the query (GET, DELETE, uploads) or the JSON body. */
  input: Input
  /** The body is a file, which the handler reads from the request. */
  upload?: boolean
  /** Describes the answer in the OpenAPI document. */
  output?: z.ZodType
  /** Whether this input would hold up other requests. If so, another process runs the handler, which gives a value. */
  isHeavy?: (input: z.output<Input>, request: Request) => boolean | Promise<boolean>
  /** Every viewer of a live job asks for this value at once, so they share it until the ledger's next change. */
  isShared?: boolean
  /** The answer is a value, sent as JSON, or a Response, sent as it is. */
  handler: (input: z.output<Input>, request: Request) => Output | Promise<Output>
}

interface RouteContext {
  params: Promise<Record<string, string | string[] | undefined> | undefined>
}

export interface Endpoint<
  Name extends Route = Route,
  Input extends z.ZodObject = z.ZodObject,
  Output = unknown,
> extends EndpointDefinition<Name, Input, Output> {
  /** What a `route.ts` exports under the method's name. */
  handle: (request: Request, context: RouteContext) => Promise<Response>
}

export const noInput = z.object({})
export const idInput = z.object({ id: z.string() })

export const MAX_JSON_BODY_BYTES = 16e6

export function takesJsonBody({ route, upload }: { route: Route; upload?: boolean }): boolean {
  return !upload && !/^(GET|DELETE) /.test(route)
}

function queryReader(input: z.ZodObject): (request: Request) => object {
  const fields = new Map(fieldsOf(input).map((field) => [field.name, field]))
  return (request) => {
    const query = new URL(request.url).searchParams
    const entries = [...query].map(([name, value]): [string, unknown] => {
      const field = fields.get(name)
      if (field?.type !== 'array') return [name, valueFromText(field?.type, value)]
      return [name, query.getAll(name).map((item) => valueFromText(field.itemType, item))]
    })
    return Object.fromEntries(entries)
  }
}

/** The chunks of a request's body, up to a limit. */
export async function* bodyChunks(request: Request, maxBytes: number): AsyncGenerator<Uint8Array> {
  const tooLarge = new InputError(`The request's body is over the limit of ${formatBytes(maxBytes)}.`)
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge
  let bytes = 0
  for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length
    if (bytes > maxBytes) throw tooLarge
    yield chunk
  }
}

async function readJsonBody(request: Request): Promise<object> {
  const body = await text(bodyChunks(request, MAX_JSON_BODY_BYTES))
  let value: unknown
  try {
    value = JSON.parse(body || '{}')
  } catch (error) {
    throw new InputError(`The request's body is not JSON: ${messageOf(error)}`)
  }
  return parseInput(z.looseObject({}), value)
}

function errorResponse(error: unknown): Response {
  if (isInputError(error)) {
    return Response.json({ error: error.message }, { status: error.name === 'NotFoundError' ? 404 : 400 })
  }
  console.error(error)
  return Response.json({ error: describeFailure(error) }, { status: isDiskFull(error) ? 507 : 500 })
}

/** `lapbook answer` reads the fields as one line of JSON, and after it the file of an upload. */
async function answerElsewhere(route: Route, fields: object, upload?: Request, signal?: AbortSignal): Promise<string> {
  const file = upload ? [await buffer(bodyChunks(upload, MAX_DOCUMENT_BYTES))] : []
  return commandOutput(['answer', route], { stdin: [`${JSON.stringify(fields)}\n`, ...file], signal })
}

const jsonResponse = (json: string): Response => new Response(json, { headers: { 'content-type': 'application/json' } })

/** One schema gives an endpoint its validation, its type in the browser's client and its OpenAPI entry. */
export function defineEndpoint<Name extends Route, Input extends z.ZodObject, Output>(
  definition: EndpointDefinition<Name, Input, Output>,
): Endpoint<Name, Input, Output> {
  const { route, upload, isHeavy, isShared, handler } = definition
  const readQuery = takesJsonBody(definition) ? undefined : queryReader(definition.input)
  const share = shareAnswers()

  async function respond(fields: object, request: Request): Promise<Response> {
    const input = parseInput(definition.input, fields)
    if (await isHeavy?.(input, request)) {
      // One viewer who leaves must not cancel an answer that others wait for.
      const signal = isShared ? undefined : request.signal
      return jsonResponse(await answerElsewhere(route, fields, upload ? request : undefined, signal))
    }
    const answer = await handler(input, request)
    return answer instanceof Response ? answer : jsonResponse(JSON.stringify(answer ?? {}))
  }

  return {
    ...definition,
    async handle(request, context) {
      try {
        const fields = { ...(readQuery?.(request) ?? (await readJsonBody(request))), ...(await context.params) }
        if (!isShared) return await respond(fields, request)
        return jsonResponse(await share(JSON.stringify(fields), async () => (await respond(fields, request)).text()))
      } catch (error) {
        return errorResponse(error)
      }
    },
  }
}

/** An answer that the browser saves as a file. */
export function download(body: BodyInit, fileName: string, contentType = 'application/octet-stream'): Response {
  const plainName = fileName.replace(/[^\w.-]+/g, '_')
  return new Response(body, {
    headers: { 'content-type': contentType, 'content-disposition': `attachment; filename="${plainName}"` },
  })
}
