import { createHash, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { maskSecrets } from '../../../shared/util/secrets'
import { isLoopbackName } from '../../platform/fetch/addresses'
import { digest } from '../../platform/ids'
import { codeOf } from '../../platform/storage/disk-errors'
import { NoSourceAnswered } from '../../sources/filtered/apply-sets'
import type { Documents } from './documents'

export interface Binding {
  host: string
  port: number
  token: string
}

// A feed's content is untrusted, so a browser that opens it must run none of it.
const SAFE = { 'content-security-policy': "default-src 'none'; sandbox", 'x-content-type-options': 'nosniff' }

function checkBinding({ host, token }: Binding): void {
  if (!isLoopbackName(host) && !token)
    throw new InputError(`Publishing on ${host} needs a token, since others can reach it`)
}

function isToken(given: string, token: string): boolean {
  const hashOf = (text: string): Buffer => createHash('sha256').update(text).digest()
  return timingSafeEqual(hashOf(given), hashOf(token))
}

/** The content type is read from the document, since an output filter may turn a feed into HTML or text. */
function typeOf(document: string): string {
  if (/^\s*[[{]/.test(document)) return 'application/json'
  const root = /<(rss|feed|html)[\s>]/i.exec(document.slice(0, 2000))?.[1]?.toLowerCase() ?? ''
  return { rss: 'application/rss+xml', feed: 'application/atom+xml', html: 'text/html' }[root] ?? 'text/plain'
}

function refuse(response: ServerResponse, status: number, message: string): void {
  response.writeHead(status, { ...SAFE, 'content-type': 'text/plain; charset=utf-8' }).end(`${message}\n`)
}

/** Serves `/?config=NAME` and `/feeds/ID.xml`. */
export class FeedServer {
  readonly #binding: Binding
  readonly #documents: Documents
  readonly #server: Server

  private constructor(binding: Binding, documents: Documents) {
    this.#binding = binding
    this.#documents = documents
    this.#server = createServer((request, response) => {
      this.#answer(request, response).catch((error) =>
        refuse(response, error instanceof NoSourceAnswered ? 502 : 500, maskSecrets(messageOf(error))),
      )
    })
  }

  static async start(binding: Binding, documents: Documents): Promise<FeedServer> {
    checkBinding(binding)
    const started = new FeedServer(binding, documents)
    await once(started.#server.listen(binding.port, binding.host), 'listening').catch((error) => {
      const cause = codeOf(error) === 'EADDRINUSE' ? 'another program is using it' : messageOf(error)
      throw new WeirError(`Cannot publish on port ${binding.port}: ${cause}`)
    })
    return started
  }

  get port(): number {
    return (this.#server.address() as AddressInfo).port
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections()
    await once(this.#server, 'close')
  }

  async #answer({ method, url: target = '/', headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const base = `http://${headers.host ?? 'localhost'}`
    if (!URL.canParse(target, base)) return refuse(response, 400, 'That is not an address')
    const { hostname, origin, pathname, searchParams } = new URL(target, base)
    const { token } = this.#binding
    const given = searchParams.get('token') ?? headers.authorization?.replace(/^Bearer /i, '') ?? ''
    if (token && !isToken(given, token)) return refuse(response, 401, 'The token is missing or wrong')
    // A web page could otherwise point a name of its own at loopback, and read the passkeys in these feeds.
    if (!token && !isLoopbackName(hostname))
      return refuse(response, 403, 'Without a token, only localhost may be asked for')
    if (method !== 'GET' && method !== 'HEAD') return refuse(response, 405, 'Only GET is answered')

    const name = pathname === '/' ? searchParams.get('config') : null
    const id = /^\/feeds\/(\w+)\.xml$/.exec(pathname)?.[1] ?? ''
    const document = await (name === null
      ? this.#documents.ofFeed(id, `${origin}${pathname}`)
      : this.#documents.ofConfig(name, `${origin}/?config=${encodeURIComponent(name)}`))
    if (document === null)
      return refuse(
        response,
        404,
        'There is no such feed. Ask for /?config=NAME, where config/NAME.xml is in the config folder.',
      )
    const etag = `"${digest(document)}"`
    if (headers['if-none-match']?.includes(etag)) response.writeHead(304, { etag }).end()
    else response.writeHead(200, { ...SAFE, etag, 'content-type': `${typeOf(document)}; charset=utf-8` }).end(document)
  }
}
