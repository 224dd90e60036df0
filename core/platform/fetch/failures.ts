import type { Certificate } from '../../../shared/model/certificate'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { maskSecrets, maskUrl } from '../../../shared/util/secrets'
import { codeOf } from '../storage/disk-errors'
import { describeGate, describeIndexerError } from './not-a-feed'

const CUT_OFF = 'the answer was cut off'

/** No answer came, so a cached copy may stand in. */
export class UnreachableError extends WeirError {}

export class UntrustedError extends UnreachableError {
  constructor({ host, fingerprint }: Certificate) {
    super(`the server’s certificate is not trusted (${host}, fingerprint ${fingerprint})`)
  }
}

export class OffLimitsError extends WeirError {
  constructor() {
    super('the link leads to another site')
  }
}

export class StatusError extends WeirError {
  constructor(
    readonly status: number,
    body: string,
  ) {
    const detail = describeIndexerError(body) ?? describeGate(body)
    super(`the server answered ${status}${detail ? `: ${detail}` : ''}`)
  }
}

/** The fault is the server's or the network's, and may pass. */
export function isDown(error: unknown): boolean {
  return (
    error instanceof UnreachableError || (error instanceof StatusError && (error.status >= 500 || error.status === 429))
  )
}

const CAUSES: [code: RegExp, cause: string][] = [
  [/ENOTFOUND|EAI_AGAIN/, 'the host was not found'],
  [/ECONNREFUSED/, 'the connection was refused'],
  [/ENETUNREACH|EHOSTUNREACH/, 'the network cannot be reached'],
  [/TIMEOUT|TIMEDOUT/i, 'the request timed out'],
  [/CONTENT_LENGTH|Z_BUF_ERROR|ECONNRESET|UND_ERR_SOCKET|PREMATURE/, CUT_OFF],
  [/^Z_|^ERR__ERROR/, 'the answer’s compression is broken'],
  [/CERT|SIGNATURE/, 'the server’s certificate is not trusted'],
]

/** A network error as a plain sentence. */
export function explain(error: unknown): WeirError {
  if (error instanceof WeirError) return error
  const code = `${codeOf(error)} ${(error as Error | null)?.name}`
  const cause = CAUSES.find(([pattern]) => pattern.test(code))?.[1]
  return new UnreachableError(cause ?? maskSecrets(messageOf(error)), { cause: error })
}

/** For `catch`: says which address a failure is about. */
export function cannotRead(url: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof InputError ? error : new WeirError(`Cannot read ${maskUrl(url)}: ${messageOf(error)}`)
  }
}
