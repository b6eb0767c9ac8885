import { buffer } from 'node:stream/consumers'
import type { Command } from 'commander'
import { InputError } from '@/lib/input-error'
import { parseInput } from '@/lib/schema-fields'
import { allEndpoints } from '@/lib/server/all-endpoints'
import type { Endpoint } from '@/lib/server/endpoint'
import { quote } from '@/lib/text/issues'
import { printResult } from '../output'

export const isHidden = true

async function findEndpoint(route: string): Promise<Endpoint> {
  for await (const { endpoint } of allEndpoints()) if (endpoint.route === route && endpoint.isHeavy) return endpoint
  throw new InputError(`${quote(route)} is no endpoint that the server hands to another process.`)
}

export function define(command: Command): void {
  command
    .description('answer one heavy request for the server; stdin has its fields as a line of JSON, then any file')
    .argument('<route>')
    .action(async (route: string) => {
      const { input, handler } = await findEndpoint(route)
      const stdin = await buffer(process.stdin)
      const lineEnd = stdin.indexOf('\n')
      const fields: unknown = JSON.parse(stdin.toString('utf8', 0, lineEnd))
      const request = new Request('http://localhost', {
        method: 'POST',
        body: new Uint8Array(stdin.subarray(lineEnd + 1)),
      })
      const answer = await handler(parseInput(input, fields), request)
      printResult(answer, () => JSON.stringify(answer))
    })
}
