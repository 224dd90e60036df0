import { fileURLToPath } from 'node:url'
import { LRUCache } from 'lru-cache'
import { getProxyForUrl } from 'proxy-from-env'
import { version } from '../../../package.json'
import type { Validators } from '../../../shared/model/feed'
import { remember } from '../../../shared/util/collections'
import { WeirError } from '../../../shared/util/errors'
import { isMagnet, isWebLink } from '../../../shared/util/magnet'
import { abortable } from '../abortable'
import { decodeText, readInputFile } from '../storage/read-input'
import { isPrivateName, privateAddressError, resolvesToPrivate } from './addresses'
import type { Certificates } from './certificates'
import { Cookies, type Jars } from './cookies'
import { credentialsFor, type Site } from './credentials'
import { explain, OffLimitsError, StatusError } from './failures'
import type { HostPauses } from './host-pauses'
import { OWN_ANSWER } from './own-answers'
import { Pacing } from './pacing'
import type { Answer, Transport } from './transport'

const MAX_REDIRECTS = 10
const MAX_JARS = 5000
const REDIRECTS = [301, 302, 303, 307, 308]
const PERMANENT = [301, 308]

export interface FetchRequest {
  url: string
  site: Site
  accept: string
  validators?: Pick<Validators, 'etag' | 'lastModified'> | null
  timeoutMs?: number
  /** The least time to leave before the host's next request. */
  gapMs?: number
  /** For a request that is one of very many: they share a cap of their own, and each waits for this before it is sent. */
  waitForRoom?(): Promise<void>
  /** Where redirects may lead. */
  allows?(url: string): boolean
  /** The answer is parsed as a feed, so it may be one that this Weir publishes. */
  isFeed?: boolean
}

export interface Fetched extends Answer {
  /** Where the answer came from. A magnet if that is where the redirects led. */
  url: string
  /** Where permanent redirects led, if anywhere. */
  movedTo: string | null
}

/** The one client for feeds, torrents, pages and notices. `fetch` throws any status but 2xx and 304. */
export class Fetcher {
  readonly #pacing: Pacing
  readonly #certificates: Certificates | null
  readonly #jars: Jars = new LRUCache({ max: MAX_JARS })
  readonly #privateHosts = new Map<string, Promise<boolean>>()
  readonly #closing: AbortSignal
  #transport: Promise<Transport> | null = null

  constructor(pauses: HostPauses | null, closing: AbortSignal, certificates: Certificates | null = null) {
    this.#pacing = new Pacing(pauses)
    this.#certificates = certificates
    this.#closing = closing
  }

  async fetch(request: FetchRequest): Promise<Fetched> {
    // Only the user can name a local file; a feed cannot.
    if (request.url.startsWith('file:') && request.url === request.site.url) {
      const bytes = await readInputFile(fileURLToPath(request.url))
      return { url: request.url, status: 200, headers: {}, bytes, movedTo: null }
    }
    return abortable([this.#closing, request.site.signal], (signal) => this.#follow(request, signal)).catch((error) =>
      Promise.reject(explain(error)),
    )
  }

  /** Posts to the site's own address. The answer is given whatever its status, and a redirect is not followed. */
  post(request: FetchRequest, body: Buffer): Promise<Answer> {
    const { url, site } = request
    return abortable([this.#closing, site.signal], (signal) =>
      this.#ask(new URL(url), request, new Cookies(site, this.#jars), signal, body),
    ).catch((error) => Promise.reject(explain(error)))
  }

  /** Whether the site's links may lead to a loopback or LAN address. */
  async mayReachPrivate(site: Site): Promise<boolean> {
    const url = new URL(site.url)
    return url.protocol === 'file:' || this.#isPrivate(url, proxyFor(url, site))
  }

  /** Ends its connections, once `closing` has stopped the requests. */
  async close(): Promise<void> {
    await (await this.#transport)?.close()
  }

  async #follow(request: FetchRequest, signal: AbortSignal): Promise<Fetched> {
    const cookies = new Cookies(request.site, this.#jars)
    let { url } = request
    let movedTo: string | null = null
    let allPermanent = true
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (!isWebLink(url) || !URL.canParse(url)) throw new WeirError('only http and https links are followed')
      if (request.allows?.(url) === false) throw new OffLimitsError()
      const answer = await this.#ask(new URL(url), request, cookies, signal)
      const { status, headers, bytes } = answer
      if (headers[OWN_ANSWER.header] === OWN_ANSWER.value && !(request.isFeed && url === request.site.url))
        throw new WeirError('what Weir itself publishes is read only as a feed, and by its own address')
      if (!REDIRECTS.includes(status) || !headers.location) {
        if (status < 300 || (status === 304 && request.validators)) return { ...answer, url, movedTo }
        throw new StatusError(status, decodeText(bytes.subarray(0, 2 ** 16), headers['content-type']))
      }
      if (isMagnet(headers.location)) return { ...answer, url: headers.location, movedTo: null }
      url = new URL(headers.location, url).href
      allPermanent &&= PERMANENT.includes(status)
      if (allPermanent) movedTo = url
    }
    throw new WeirError(`the server redirected more than ${MAX_REDIRECTS} times`)
  }

  async #ask(url: URL, request: FetchRequest, cookies: Cookies, signal: AbortSignal, body?: Buffer): Promise<Answer> {
    const { site, accept, validators, timeoutMs, gapMs, waitForRoom } = request
    const proxy = proxyFor(url, site)
    const isLocal = await this.#isPrivate(url, proxy)
    const publicOnly = !(url.href === site.url ? isLocal : await this.mayReachPrivate(site))
    if (publicOnly && isLocal) throw privateAddressError(url.hostname)
    this.#transport ??= import('./transport').then(({ Transport }) => new Transport(this.#certificates))
    const transport = await this.#transport

    return this.#pacing.inTurn({ url, site, isLocal, gapMs, waitForRoom }, signal, async (patienceMs) => {
      const credentials = credentialsFor(site, url)
      const cookie = cookies.headerFor(url, credentials.cookie)
      const headers = {
        'user-agent': site.access.userAgent || `Weir/${version}`,
        accept,
        ...(validators?.etag && { 'if-none-match': validators.etag }),
        ...(validators?.lastModified && { 'if-modified-since': validators.lastModified }),
        ...credentials,
        ...(cookie && { cookie }),
      }
      const answer = await transport.exchange({
        url,
        headers,
        body,
        proxy,
        publicOnly,
        timeoutMs: timeoutMs ?? patienceMs,
        signal,
      })
      await cookies.keep(url, answer.headers['set-cookie'])
      return answer
    })
  }

  async #isPrivate(url: URL, proxy: string): Promise<boolean> {
    // Looking a name up here would give away what the proxy is there to hide.
    if (proxy) return isPrivateName(url.hostname)
    const answer = remember(this.#privateHosts, url.hostname, () => resolvesToPrivate(url.hostname))
    // Only a private result is cached: a LAN name may have failed to resolve because the network was down.
    if (!(await answer)) this.#privateHosts.delete(url.hostname)
    return answer
  }
}

function proxyFor(url: URL, site: Site): string {
  return site.access.proxy || getProxyForUrl(url.href)
}
