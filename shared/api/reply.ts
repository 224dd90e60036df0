import { InputError, messageOf, RanAway, WeirError } from '../util/errors'
import { maskSecrets } from '../util/secrets'

/** A call's result in a form that can cross to another process. */
export type Reply = { value: unknown } | { error: string; badInput: boolean; ranAway?: true }

export function toReply(result: Promise<unknown>): Promise<Reply> {
  return result.then(
    (value) => ({ value }),
    (error) => ({
      error: maskSecrets(messageOf(error)),
      badInput: error instanceof InputError,
      ...(error instanceof RanAway && { ranAway: true as const }),
    }),
  )
}

export function fromReply<Value>(reply: Reply): Value {
  if ('error' in reply) throw new (reply.badInput ? InputError : reply.ranAway ? RanAway : WeirError)(reply.error)
  return reply.value as Value
}
