import type { Endpoint } from './endpoint'
import { endpoints } from './endpoints/index.generated'

function isEndpoint(value: unknown): value is Endpoint {
  return typeof value === 'object' && value !== null && 'route' in value && 'handle' in value
}

/** Every endpoint, with the name that it is exported under and the name of its file. */
export async function* allEndpoints(): AsyncGenerator<{ endpoint: Endpoint; name: string; feature: string }> {
  for (const [feature, load] of Object.entries(endpoints)) {
    for (const [name, endpoint] of Object.entries<unknown>(await load())) {
      if (isEndpoint(endpoint)) yield { endpoint, name, feature }
    }
  }
}
