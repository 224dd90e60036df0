import { because, type Reason } from '../../../shared/model/reason'
import { describeReason } from '../../../shared/rules/reason-words'
import { messageOf, WeirError } from '../../../shared/util/errors'

/** A failure that carries its reason as data, for the history to store. A plain message gets the code `error`. */
class ReasonedError extends WeirError {
  readonly reason: Reason

  constructor(why: Reason | string) {
    const reason = typeof why === 'string' ? because('error', { message: why }) : why
    super(describeReason(reason))
    this.reason = reason
  }
}

/** The torrent is not what was asked for. Trying again would not change that. */
export class Refusal extends ReasonedError {}

/** Trying again would do harm until the user has put something right, as with a wrong password. */
export class NeedsUser extends ReasonedError {}

/** The other client is down. The take is tried again for as long as that lasts. */
export class ClientDown extends WeirError {}

export function reasonOf(error: unknown): Reason {
  return error instanceof ReasonedError ? error.reason : because('error', { message: messageOf(error) })
}
