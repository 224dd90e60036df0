import * as z from 'zod'
import { InputError } from '../util/errors'
import { describeIssue } from './refusals'

export interface Call<Input extends z.ZodType = z.ZodType, Output = unknown> {
  input: Input
  /** Never set: it only carries the output's type. */
  output?: Output
  /** A call is for the machine's owner alone unless its declaration opens it. */
  isForBrowsers?: true
}
interface ClosedCall<Input extends z.ZodType, Output> extends Call<Input, Output> {
  /** Opens it to a signed-in browser. If it takes a path, an address or a record, it needs a guard in core/app/access. */
  forBrowsers(): Call<Input, Output>
}
type Contract = Record<string, Call>

/** Declares a call: `takes({ id: z.string() }).gives<Feed>()`. */
export function takes<Shape extends z.ZodRawShape>(
  shape: Shape,
): { gives<Output>(): ClosedCall<z.ZodObject<Shape>, Output> } {
  const input = z.object(shape)
  return { gives: () => ({ input, forBrowsers: () => ({ input, isForBrowsers: true }) }) }
}

/** Some of a record's fields. They are checked once merged into the record. */
export function patch<Whole>(): z.ZodType<Partial<Whole>, Partial<Whole>> {
  return z.custom<Partial<Whole>>((value) => typeof value === 'object' && value !== null)
}

export type InputOf<C extends Call> = z.input<C['input']>
export type OutputOf<C extends Call> = C extends Call<z.ZodType, infer Output> ? Output : never

export type Handlers<C extends Contract> = {
  [Name in keyof C]: (input: z.output<C[Name]['input']>) => OutputOf<C[Name]> | Promise<OutputOf<C[Name]>>
}
export type Caller<C extends Contract> = <Name extends keyof C & string>(
  name: Name,
  input: InputOf<C[Name]>,
) => Promise<OutputOf<C[Name]>>

/** Reads a value, or throws a sentence that names the field. */
export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const result = schema.safeParse(value, { error: describeIssue })
  if (result.success) return result.data
  const [issue] = result.error.issues
  throw new InputError([issue?.path.join('.'), issue?.message].filter(Boolean).join(': '))
}

export function implement<C extends Contract>(contract: C, handlers: Handlers<C>): Caller<C> {
  return async (name, input) => {
    const call = Object.hasOwn(contract, name) ? contract[name] : undefined
    if (!call) throw new InputError(`There is no call named ${name}`)
    return handlers[name](check(call.input, input) as never)
  }
}
