import { z } from 'zod'
import {
  createDocument,
  type ZodOpenApiOperationObject,
  type ZodOpenApiPathsObject,
  type ZodOpenApiResponseObject,
} from 'zod-openapi'
import packageJson from '@/package.json' with { type: 'json' }
import { allEndpoints } from './all-endpoints'
import { type Endpoint, takesJsonBody } from './endpoint'

const refusal = (description: string): ZodOpenApiResponseObject => ({
  description,
  content: { 'application/json': { schema: z.object({ error: z.string() }) } },
})

function describe(endpoint: Endpoint, operationId: string, feature: string): ZodOpenApiOperationObject {
  const fields = Object.entries(endpoint.input.shape)
  const inPath = ([name]: [string, unknown]): boolean => endpoint.route.includes(`{${name}}`)
  const path = z.object(Object.fromEntries(fields.filter(inPath)))
  const rest = z.object(Object.fromEntries(fields.filter((field) => !inPath(field))))
  const hasBody = takesJsonBody(endpoint)
  const file = { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } } as const
  const content = hasBody ? { 'application/json': { schema: rest } } : file
  return {
    operationId,
    summary: endpoint.summary,
    tags: [feature],
    requestParams: hasBody ? { path } : { path, query: rest },
    requestBody: hasBody || endpoint.upload ? { content } : undefined,
    responses: {
      200: { description: 'Success', content: endpoint.output && { 'application/json': { schema: endpoint.output } } },
      400: refusal('Bad input; the message names the cause'),
      401: refusal('The token is missing or wrong'),
      404: refusal('An id names nothing'),
    },
  }
}

export async function openApiDocument(): Promise<object> {
  const paths: ZodOpenApiPathsObject = {}
  for await (const { endpoint, name, feature } of allEndpoints()) {
    const [method, path] = endpoint.route.split(' ')
    paths[path] = { ...paths[path], [method.toLowerCase()]: describe(endpoint, name, feature) }
  }
  return createDocument({
    openapi: '3.1.0',
    info: { title: 'Lapbook', version: packageJson.version, description: packageJson.description },
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  })
}
