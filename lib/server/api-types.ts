import type { z } from 'zod'
import type { endpoints } from './endpoints/index.generated'

type Exports<Module> = Module extends unknown ? Module[keyof Module] : never
type EndpointModule = Awaited<ReturnType<(typeof endpoints)[keyof typeof endpoints]>>
type AnyEndpoint = Extract<Exports<EndpointModule>, { route: string; handle: unknown }>
type EndpointAt<Name> = Extract<AnyEndpoint, { route: Name }>

/** A value as it is after a trip through JSON. */
export type Jsonified<Value> = Value extends Date
  ? string
  : Value extends object
    ? { [Key in keyof Value]: Jsonified<Value[Key]> }
    : Value

export type ApiRoute = AnyEndpoint['route']
export type ApiInput<Name extends ApiRoute> = z.input<EndpointAt<Name>['input']>
export type ApiOutput<Name extends ApiRoute> = Jsonified<Awaited<ReturnType<EndpointAt<Name>['handler']>>>
