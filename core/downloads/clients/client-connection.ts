import { setMaxListeners } from 'node:events'
import type * as z from 'zod'
import { version } from '../../../package.json'
import { CLIENT_TYPE_NAMES, type ClientDraft } from '../../../shared/model/client'
import { because } from '../../../shared/model/reason'
import { SECOND } from '../../../shared/util/units'
import type { Certificates } from '../../platform/fetch/certificates'
import { basicAuth } from '../../platform/fetch/credentials'
import { explain } from '../../platform/fetch/failures'
import type { Answer, Transport } from '../../platform/fetch/transport'
import { parseJson } from '../../platform/storage/json'
import { ClientDown, NeedsUser } from '../transfers/refusals'

const TIMEOUT_MS = 10 * SECOND
const SLOWEST_UPLOAD_BYTES_PER_MS = 50

export function lockedOut(name: string): NeedsUser {
  return new NeedsUser(because('client-locked-out', { client: name }))
}

export type Headers = Record<string, string>

export interface Lock {
  isLockedOut: boolean
  /** Stores that the client refused the password, so that the lock-out outlasts a restart. */
  remember(): Promise<void>
}

/** Requests to one client: direct, never redirected, and none at all after it has refused the password. */
export class ClientConnection {
  readonly client: ClientDraft
  isRefusedByProxy = false
  readonly #lock: Lock
  readonly #certificates: Certificates
  readonly #closing = new AbortController()
  #isLockedOut: boolean
  #transport: Promise<Transport> | null = null
  #session: Promise<Headers> | null = null

  constructor(client: ClientDraft, lock: Lock, certificates: Certificates) {
    this.#certificates = certificates
    this.client = client
    this.#lock = lock
    this.#isLockedOut = lock.isLockedOut
    setMaxListeners(0, this.#closing.signal)
  }

  /** Sends a POST, or a GET if there is no body. Each carries a Basic login, for Transmission or for a proxy. */
  async send(url: string, headers: Headers, body?: Buffer): Promise<Answer> {
    const { signal } = this.#closing
    const { user, password, proxyUser, proxyPassword = '' } = this.client
    const login = proxyUser ? basicAuth(proxyUser, proxyPassword) : basicAuth(user, password)
    if (this.#isLockedOut) throw lockedOut(this.client.name)
    try {
      signal.throwIfAborted()
      this.#transport ??= import('../../platform/fetch/transport').then(
        ({ Transport }) => new Transport(this.#certificates),
      )
      return await (await this.#transport).exchange({
        url: new URL(url),
        headers: { 'user-agent': `Weir/${version}`, ...login, ...headers },
        body,
        proxy: '',
        publicOnly: false,
        timeoutMs: TIMEOUT_MS + Math.round((body?.length ?? 0) / SLOWEST_UPLOAD_BYTES_PER_MS),
        signal,
      })
    } catch (error) {
      throw new ClientDown(`${this.client.name} cannot be reached: ${explain(error).message}`)
    }
  }

  /** Requests share one sign-in, so a wrong password is tried once however many wait. An expired one is renewed. */
  async inSession(
    signIn: () => Promise<Headers>,
    request: (session: Headers) => Promise<Answer>,
    expiredStatus: number,
  ): Promise<Answer> {
    for (let isRenewed = false; ; isRenewed = true) {
      this.#session ??= signIn().catch((error) => {
        this.#session = null
        throw error
      })
      const session = this.#session
      const answer = await request(await session)
      if (answer.status !== expiredStatus || isRenewed) return answer
      if (this.#session === session) this.#session = null
    }
  }

  async lockOut({ isByProxy = false } = {}): Promise<never> {
    this.isRefusedByProxy = isByProxy
    this.#isLockedOut = true
    if (!this.#closing.signal.aborted) await this.#lock.remember()
    throw lockedOut(this.client.name)
  }

  unexpected({ status }: Answer): ClientDown {
    const { name, type } = this.client
    if (status >= 500) return new ClientDown(`${name} cannot be reached: the server answered ${status}`)
    return new ClientDown(`${name} did not answer as ${CLIENT_TYPE_NAMES[type]} does (${status}). Check its address`)
  }

  read<Content>(answer: Answer, schema: z.ZodType<Content>): Content {
    const result = schema.safeParse(parseJson(answer.bytes.toString()))
    if (answer.status !== 200 || !result.success) throw this.unexpected(answer)
    return result.data
  }

  async close(): Promise<void> {
    this.#closing.abort()
    await (await this.#transport)?.close()
  }
}
