import { Agent, type ClientRequestArgs, type IncomingMessage, request } from 'node:http'
import { isIP, type Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { connect as connectTls } from 'node:tls'
import { version } from '../../../../../package.json'
import { WeirError } from '../../../../../shared/util/errors'
import { SECOND } from '../../../../../shared/util/units'
import { trustedAuthorities } from '../../../../platform/fetch/authorities'
import { codeOf } from '../../../../platform/storage/disk-errors'
import type { HttpAnswer, Reach } from './network'

const MAX_REDIRECTS = 5
const REDIRECTS = new Set([301, 302, 303, 307, 308])
const KEEP_IDLE_MS = 4 * SECOND

type Connect = (host: string, port: number, reach: Reach) => Promise<Socket>
type Request = ClientRequestArgs & { reach: Reach; isSecure: boolean }

/** Keeps connections for reuse, and opens them only through `connect`. */
class Connections extends Agent {
  readonly #connect: Connect

  constructor(connect: Connect) {
    super({ keepAlive: true, timeout: KEEP_IDLE_MS })
    this.#connect = connect
  }

  /** A connection that was opened without the check for private addresses must not serve a request that needs it. */
  override getName({ host, port, isSecure, reach }: Request): string {
    return `${host} ${port} ${isSecure} ${reach.publicOnly}`
  }

  override createConnection(wanted: Request, done: (error: Error | null, stream: Duplex) => void): undefined {
    const host = String(wanted.host)
    const secure = (socket: Socket): Socket =>
      connectTls({ socket, host, secureContext: trustedAuthorities(), servername: isIP(host) ? undefined : host })
    this.#connect(host, Number(wanted.port), wanted.reach)
      .then((socket) => (wanted.isSecure ? secure(socket) : socket))
      .then((socket) => done(null, socket), done as (error: Error) => void)
  }
}

/** A reader may stop after the last byte, before it sees the end, and the connection is still reused. */
async function* bodyOf(answer: IncomingMessage): AsyncIterable<Uint8Array> {
  try {
    yield* answer.iterator({ destroyOnReturn: false })
  } finally {
    if (answer.complete) answer.resume()
    else answer.destroy()
  }
}

/** GET for trackers and web seeds. `fetch` would add a browser's headers, for which some trackers refuse an announce. */
export class HttpClient {
  readonly #connections: Connections

  constructor(connect: Connect) {
    this.#connections = new Connections(connect)
  }

  async get(address: string, headers: Record<string, string>, reach: Reach): Promise<HttpAnswer> {
    let url = new URL(address)
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const answer = await this.#ask(url, headers, reach)
      const { statusCode: status = 0, headers: answered } = answer
      if (!REDIRECTS.has(status) || !answered.location) return { status, headers: answered, body: bodyOf(answer) }
      answer.destroy()
      url = new URL(answered.location, url)
    }
    throw new WeirError('it redirects too often')
  }

  close(): void {
    this.#connections.destroy()
  }

  #ask(url: URL, headers: Record<string, string>, reach: Reach): Promise<IncomingMessage> {
    const isSecure = url.protocol === 'https:'
    if (!isSecure && url.protocol !== 'http:') throw new WeirError('the address is not an HTTP one')
    const defaultPort = isSecure ? 443 : 80
    const options: Request = {
      agent: this.#connections,
      // The agent adds the encryption.
      protocol: 'http:',
      port: url.port || defaultPort,
      defaultPort,
      headers: { 'User-Agent': `Weir/${version}`, ...headers },
      signal: reach.signal,
      reach,
      isSecure,
    }
    return new Promise((resolve, reject) => {
      let isAnswered = false
      const asking = request(url, options, (answer) => {
        isAnswered = true
        resolve(answer)
      })
      asking.on('error', (error) => {
        // The server closed a kept connection just as it was used again.
        const wasStale = !isAnswered && asking.reusedSocket && codeOf(error) === 'ECONNRESET'
        if (wasStale) resolve(this.#ask(url, headers, reach))
        else reject(error)
      })
      asking.on('close', () => reject(new WeirError('the answer was cut off')))
      asking.end()
    })
  }
}
