import { unescape as percentDecode } from 'node:querystring'
import type { FeedDraft } from '../../../shared/model/feed'
import { MASK, maskSecrets, maskUrl } from '../../../shared/util/secrets'
import type { Services } from '../parts'

/** Front ends hand these back to name things, and none is made from a secret. */
const ID_FIELD = /^(ids?|infoHash|addedHash)$|Id$/
const WHOLE_ADDRESS = /^[a-z\d]+:\/\/\S+$/i
const MIN_LENGTH = 8
/** A password such as "transmission" is also a word of Weir's own, which must stay readable. */
const PLAIN_WORD = /^[A-Z]?[a-z-]{1,15}$/

/** Every address that the feed is fetched from. */
export function addressesOf({ url, source }: Pick<FeedDraft, 'url' | 'source'>): string[] {
  if (source.kind === 'page') return [url, ...source.listings.map((listing) => listing.url)]
  if (source.kind === 'feed') return [url]
  return source.sets.flatMap(({ sources }) => sources.flatMap((one) => ('url' in one ? one.url : [])))
}

/** The parts of an address that masking takes out. */
function keysIn(address: string): string[] {
  const partsOf = (text: string): string[] => text.split(/[/?&;=:@#.]/)
  const kept = new Set(partsOf(maskUrl(address)))
  return partsOf(address).filter((part) => !kept.has(part))
}

function secretsOf(feed: FeedDraft): string[] {
  const { cookie, headers, password, proxy } = feed.access
  // A Referer is no secret, and masking it whole would take the site's name out of every link.
  const values = [cookie, ...Object.values(headers)].flatMap((line) =>
    WHOLE_ADDRESS.test(line)
      ? keysIn(line)
      : [line, ...line.split(/[;\s]+/).map((pair) => pair.slice(pair.indexOf('=') + 1))],
  )
  return [password, ...values, ...[...addressesOf(feed), feed.searchUrl ?? '', proxy].flatMap(keysIn)]
}

type Needs = Pick<Services, 'feeds' | 'settings' | 'clientStore' | 'targets'>

/** Masks all that goes out to a browser: the keys in any address, and each stored secret wherever a site repeats it. */
export class Masker {
  readonly #with: Needs
  /** Those of removed feeds stay, since the log and the history outlive them. */
  readonly #secrets = new Set<string>()
  #readFrom: unknown[] = []
  #pattern: RegExp | null = null

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** A masked copy. */
  mask<Value>(value: Value): Value {
    this.#catchUp()
    return this.#walk(value) as Value
  }

  repeatsSecret(text: string): boolean {
    this.#catchUp()
    return this.#pattern !== null && text.search(this.#pattern) >= 0
  }

  #walk(value: unknown): unknown {
    if (typeof value === 'string') return this.#text(value)
    if (typeof value !== 'object' || value === null) return value
    if (Array.isArray(value)) return value.map((one) => this.#walk(one))
    const copy: Record<string, unknown> = { ...value }
    for (const field in copy) if (!ID_FIELD.test(field)) copy[field] = this.#walk(copy[field])
    return copy
  }

  #text(text: string): string {
    if (text.length < MIN_LENGTH) return text
    const hasAddress = text.includes('://') || text.includes(':?')
    const masked = hasAddress ? maskSecrets(WHOLE_ADDRESS.test(text) ? maskUrl(text) : text) : text
    return this.#pattern ? masked.replace(this.#pattern, MASK) : masked
  }

  #catchUp(): void {
    const { feeds, settings, clientStore, targets } = this.#with
    const stores = [feeds.all, settings.current, clientStore.all, targets.all]
    if (stores.every((store, at) => store === this.#readFrom[at])) return
    const { mediaServerToken, mediaServerUrl, publishToken, torrentProxy } = settings.current
    const found = [
      ...(feeds.all === this.#readFrom[0] ? [] : feeds.all.flatMap(secretsOf)),
      ...[mediaServerToken, publishToken, ...keysIn(torrentProxy), ...keysIn(mediaServerUrl)],
      ...clientStore.all.flatMap(({ url, password, proxyPassword = '' }) => [password, proxyPassword, ...keysIn(url)]),
      ...targets.all.flatMap(({ url, token }) => [token, URL.parse(url)?.pathname.slice(1) ?? '', ...keysIn(url)]),
    ]
    this.#readFrom = stores
    const before = this.#secrets.size
    for (const secret of found.filter((one) => one.length >= MIN_LENGTH && !PLAIN_WORD.test(one)))
      this.#secrets.add(secret).add(percentDecode(secret)).add(encodeURIComponent(secret.toWellFormed()))
    if (this.#secrets.size === before) return
    const longestFirst = [...this.#secrets].sort((a, b) => b.length - a.length)
    this.#pattern = new RegExp(longestFirst.map((one) => one.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'gi')
  }
}
