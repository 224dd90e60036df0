import { fileURLToPath } from 'node:url'
import { getProxyForUrl } from 'proxy-from-env'
import { version } from '../../../package.json'
import type { Validators } from '../../../shared/model/feed'
import { remember } from '../../../shared/util/collections'
import { WeirError } from '../../../shared/util/errors'
import { isMagnet, isWebLink } from '../../../shared/util/magnet'
import { decodeText, readInputFile } from '../storage/read-input'
import { isPrivateName, privateAddressError, resolvesToPrivate } from './addresses'
import { credentialsFor, type Site } from './credentials'
import { explain, OffLimitsError, StatusError } from './failures'
import { type HostPauses, readRetryAfter } from './host-pauses'
import { HostQueue, MAX_WAIT_MS } from './host-queue'
import type { Answer, Transport } from './transport'

const MAX_REDIRECTS = 10
const MAX_TRIES_WHEN_ASKED_TO_WAIT = 4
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
  /** Where redirects may lead. */
  allows?(url: string): boolean
}

export interface Fetched extends Answer {
  /** Where the answer came from. A magnet if that is where the redirects led. */
  url: string
  /** Where permanent redirects led, if anywhere. */
  movedTo: string | null
}

/** The one client for feeds, torrents and pages. Any status but 2xx and 304 is thrown. */
export class Fetcher {
  readonly #pauses: HostPauses | null
  readonly #queues = new Map<string, HostQueue>()
  readonly #privateHosts = new Map<string, Promise<boolean>>()
  readonly #closing: AbortSignal
  #transport: Promise<Transport> | null = null

  constructor(pauses: HostPauses | null, closing: AbortSignal) {
    this.#pauses = pauses
    this.#closing = closing
  }

  async fetch(request: FetchRequest): Promise<Fetched> {
    // Only the user can name a local file; a feed cannot.
    if (request.url.startsWith('file:') && request.url === request.site.url) {
      const bytes = await readInputFile(fileURLToPath(request.url))
      return { url: request.url, status: 200, headers: {}, bytes, movedTo: null }
    }
    return this.#follow(request).catch((error) => Promise.reject(explain(error)))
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

  async #follow(request: FetchRequest): Promise<Fetched> {
    let { url } = request
    let movedTo: string | null = null
    let allPermanent = true
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (!isWebLink(url) || !URL.canParse(url)) throw new WeirError('only http and https links are followed')
      if (request.allows?.(url) === false) throw new OffLimitsError()
      const answer = await this.#askPolitely(new URL(url), request)
      const { status, headers, bytes } = answer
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

  async #askPolitely(url: URL, request: FetchRequest): Promise<Answer> {
    const proxy = proxyFor(url, request.site)
    const isLocal = await this.#isPrivate(url, proxy)
    const publicOnly = !(url.href === request.site.url ? isLocal : await this.mayReachPrivate(request.site))
    if (publicOnly && isLocal) throw privateAddressError(url.hostname)
    const queue = remember(this.#queues, url.host, () => new HostQueue(isLocal, this.#pauses?.until(url.host)))

    for (let tries = 1; ; tries++) {
      const ask = async (): Promise<[Answer, number | null]> => {
        const answer = await this.#ask(url, request, proxy, publicOnly)
        const wait = [429, 503].includes(answer.status) ? readRetryAfter(answer.headers['retry-after']) : null
        if (wait !== null || answer.status === 429) queue.pause(Date.now() + (wait ?? 0))
        return [answer, wait]
      }
      const [answer, wait] = await queue.run(ask, this.#closing, request.gapMs)
      if (wait !== null && wait > MAX_WAIT_MS) await this.#pauses?.keep(url.host, Date.now() + wait)
      if (wait === null || wait > MAX_WAIT_MS || tries === MAX_TRIES_WHEN_ASKED_TO_WAIT) return answer
    }
  }

  async #ask(
    url: URL,
    { site, accept, validators, timeoutMs }: FetchRequest,
    proxy: string,
    publicOnly: boolean,
  ): Promise<Answer> {
    this.#transport ??= import('./transport').then(({ Transport }) => new Transport())
    const headers = {
      'user-agent': site.access.userAgent || `Weir/${version}`,
      accept,
      ...(validators?.etag && { 'if-none-match': validators.etag }),
      ...(validators?.lastModified && { 'if-modified-since': validators.lastModified }),
      ...credentialsFor(site, url),
    }
    return (await this.#transport).exchange({
      url,
      headers,
      proxy,
      publicOnly,
      timeoutMs,
      signal: this.#closing,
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
