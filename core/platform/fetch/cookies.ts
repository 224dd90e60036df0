import type { LRUCache } from 'lru-cache'
import type { CookieJar } from 'tough-cookie'
import { isTrusted, type Site } from './credentials'

/** A jar that holds more is emptied, since no server would take the header. */
const MAX_HEADER_LENGTH = 8000

/** Each feed's jar, which lasts until Weir closes. */
export type Jars = LRUCache<string, CookieJar>

const nameOf = (pair: string): string => pair.split('=', 1)[0]?.trim() ?? ''

/**
 * The cookies of one request and its redirects. The hosts that may have the user's cookie share the feed's jar. Any
 * other origin gets back only its own cookies, and only during this request.
 */
export class Cookies {
  readonly #site: Site
  readonly #jars: Jars
  readonly #ofStrangers = new Map<string, CookieJar>()
  readonly #justSet = new Set<string>()

  constructor(site: Site, jars: Jars) {
    this.#site = site
    this.#jars = jars
  }

  /** The user's cookie wins over an older one of the jar, which may be a guest's. It yields to one that was just set. */
  headerFor(url: URL, usersCookie = ''): string {
    const [jars, key] = this.#placeOf(url)
    const held = jars.get(key)?.getCookiesSync(url.href) ?? []
    if (held.length === 0) return usersCookie
    const isReplaced = (name: string): boolean => this.#justSet.has(name) && held.some(({ key }) => key === name)
    const own = usersCookie.split(/\s*;\s*/).filter((pair) => pair && !isReplaced(nameOf(pair)))
    const others = held.filter(({ key }) => !own.some((pair) => nameOf(pair) === key))
    return [...own, ...others.map((cookie) => cookie.cookieString())].join('; ')
  }

  async keep(url: URL, setCookie: string | undefined): Promise<void> {
    if (!setCookie) return
    const { CookieJar } = await import('tough-cookie')
    const [jars, key] = this.#placeOf(url)
    const jar = jars.get(key) ?? new CookieJar()
    for (const line of setCookie.split('\n')) {
      const cookie = jar.setCookieSync(line, url.href, { ignoreError: true })
      if (cookie) this.#justSet.add(cookie.key)
    }
    if (jar.getCookieStringSync(url.href, { allPaths: true }).length > MAX_HEADER_LENGTH) jars.delete(key)
    else jars.set(key, jar)
  }

  #placeOf(url: URL): [jars: Jars | Map<string, CookieJar>, key: string] {
    const site = this.#site
    return isTrusted(site, url)
      ? [this.#jars, JSON.stringify([site.url, site.access])]
      : [this.#ofStrangers, url.origin]
  }
}
