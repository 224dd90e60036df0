import type { Item } from '../../../shared/model/article'
import type { Feed } from '../../../shared/model/feed'
import type { Caps } from '../../../shared/model/search'
import { DAY } from '../../../shared/util/units'
import type { FeedStore } from '../../articles/feed-store'
import type { Site } from '../../platform/fetch/credentials'
import { UnreachableError } from '../../platform/fetch/failures'
import type { Fetcher } from '../../platform/fetch/fetcher'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { FeedReader } from '../feed/feed-reader'
import type { Query } from '../source'
import { addressFor, parametersFor, USUAL_PAGE_SIZE } from './queries'

const CAPS_LAST_MS = 7 * DAY
const MAX_PAGES = 5
/** Every indexer has a plain search, whether or not it can say so. */
const USUAL_CAPS = { searches: { search: ['q'] }, pageSize: USUAL_PAGE_SIZE }

interface Needs {
  feeds: FeedStore
  fetcher: Fetcher
  workers: WorkerPool
  reader: FeedReader
}

/** Jackett's guids and links change from one answer to the next. */
const keyOf = ({ title, size, published, torrent }: Item): string =>
  `${torrent?.infoHash} ${title} ${size} ${published}`

/** Searches Torznab feeds, each as its caps allow. */
export class Indexers {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** Few indexers can page, and caps do not tell: the others answer an offset with nothing, or with the first page. */
  async *search(feed: Feed, query: Query, signal: AbortSignal): AsyncIterable<Item[]> {
    const site = { ...feed, signal }
    const caps = await this.#capsOf(feed, site)
    const parameters = { ...parametersFor(query, caps), limit: caps.pageSize }
    const seen = new Set<string>()
    for (let page = 0, offset = 0; page < MAX_PAGES; page++) {
      const items = await this.#with.reader.itemsAt(addressFor(feed.url, { ...parameters, offset }), site)
      const unseen = items.filter((item) => !seen.has(keyOf(item)))
      if (unseen.length > 0) yield unseen
      if (unseen.length === 0 || items.length < caps.pageSize) return
      for (const item of items) seen.add(keyOf(item))
      offset += items.length
    }
  }

  async #capsOf({ id, url, caps }: Feed, site: Site): Promise<Omit<Caps, 'at'>> {
    if (caps && Math.abs(Date.now() - caps.at) < CAPS_LAST_MS) return caps
    const { fetcher, workers, feeds } = this.#with
    // Some servers have no caps. If a bad key keeps them away, the search itself reports it.
    const stated = await fetcher
      .fetch({ url: addressFor(url, { t: 'caps' }), site, accept: 'application/xml' })
      .then(({ bytes, headers }) => workers.run('readCaps', { url, bytes, contentType: headers['content-type'] }))
      .catch((error) => (error instanceof UnreachableError ? Promise.reject(error) : null))
    if (stated && feeds.find(id)?.url === url) feeds.note(id, { caps: { ...stated, at: Date.now() } })
    return stated ?? caps ?? USUAL_CAPS
  }
}
