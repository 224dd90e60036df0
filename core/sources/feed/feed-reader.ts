import type { Article, Item } from '../../../shared/model/article'
import type { Validators } from '../../../shared/model/feed'
import { WeirError } from '../../../shared/util/errors'
import { isMagnet } from '../../../shared/util/magnet'
import { holdsSecret } from '../../../shared/util/secrets'
import { DAY } from '../../../shared/util/units'
import { Backlog } from '../../platform/backlog'
import { hasCredentials, type Site, sharesOrigin } from '../../platform/fetch/credentials'
import type { FetchedDocument } from '../../platform/fetch/document'
import type { Fetched, Fetcher, FetchRequest } from '../../platform/fetch/fetcher'
import { digest } from '../../platform/ids'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { FullReading, Reading, ReadOptions } from '../source'

const MAX_BACKLOG = 12
const ACCEPT = 'application/rss+xml, application/atom+xml, application/feed+json, application/xml;q=0.9, */*;q=0.8'
/** Some servers answer 304 for ever, so now and then a feed is asked without validators. */
const VALIDATORS_LAST_MS = 8 * DAY

function requestFor(site: Site): FetchRequest {
  return { url: site.url, site, accept: ACCEPT, isFeed: true }
}

function documentOf({ bytes, headers, url }: Fetched): FetchedDocument {
  if (isMagnet(url)) throw new WeirError('this address leads to a magnet link, not a feed')
  return { bytes, contentType: headers['content-type'], url }
}

/** An address may change by itself only where that does not hand the feed's secrets to another site. */
function mayMove(site: Site, to: string): boolean {
  return !hasCredentials(site) || (sharesOrigin(new URL(site.url), new URL(to)) && !new URL(site.url).username)
}

function validatorsOf({ headers, bytes }: Fetched): Validators {
  return {
    etag: headers.etag ?? null,
    lastModified: headers['last-modified'] ?? null,
    digest: digest(bytes),
    at: Date.now(),
  }
}

interface Options extends Pick<ReadOptions, 'stored'> {
  timeoutMs?: number
}

/** Fetches and parses a feed's document. */
export class FeedReader {
  /** The feeds that are fetched and not yet stored. Further requests wait for it, or their answers would fill the memory. */
  readonly backlog = new Backlog(MAX_BACKLOG)
  readonly #fetcher: Fetcher
  readonly #workers: WorkerPool

  constructor({ fetcher, workers }: { fetcher: Fetcher; workers: WorkerPool }) {
    this.#fetcher = fetcher
    this.#workers = workers
  }

  async read(site: Site, last: Validators | null, { timeoutMs, stored }: Options = {}): Promise<Reading> {
    const known = last && Math.abs(Date.now() - last.at) < VALIDATORS_LAST_MS ? last : null
    const waitForRoom = (): Promise<void> => this.backlog.hasRoom()
    const fetched = await this.#fetcher.fetch({ ...requestFor(site), validators: known, timeoutMs, waitForRoom })
    const url = fetched.movedTo && mayMove(site, fetched.movedTo) ? fetched.movedTo : site.url
    if (fetched.status === 304 && known) {
      const { etag = known.etag, 'last-modified': lastModified = known.lastModified } = fetched.headers
      return { content: null, validators: { ...known, etag, lastModified }, url }
    }
    const validators = validatorsOf(fetched)
    if (validators.digest === known?.digest) return { content: null, validators, url }
    // Without validators, something may have been lost, so every item is read.
    const content = await this.backlog.count(this.#contentOf(fetched, known ? stored?.() : [], fetched.bytes))
    return { content, validators, url }
  }

  /** The items at another address of the site's, such as that of a search. */
  async itemsAt(url: string, site: Site): Promise<Item[]> {
    const fetched = await this.#fetcher.fetch({ url, site, accept: ACCEPT })
    return (await this.#workers.run('parseFeed', documentOf(fetched))).items
  }

  /** Reads the feed at an address or, if that is a site's page, the feed that it points to. */
  async find(site: Site): Promise<FullReading> {
    const fetched = await this.#fetcher.fetch(requestFor(site))
    try {
      return await this.#parse(site, fetched, fetched.movedTo ?? site.url)
    } catch (error) {
      // A login page may link to the site's public feed, which is not the private one that was asked for.
      if (holdsSecret(site.url)) throw error
      for (const url of await this.#workers.run('discoverFeeds', documentOf(fetched))) {
        if (!mayMove(site, url)) continue
        const found = await this.#fetcher
          .fetch({ url, site, accept: ACCEPT })
          .then((feed) => this.#parse(site, feed, feed.movedTo ?? url))
          .catch(() => null)
        if (found) return found
      }
      throw error
    }
  }

  async #contentOf(
    fetched: Fetched,
    stored: readonly Article[] = [],
    giving?: Uint8Array,
  ): Promise<FullReading['content']> {
    const byMarkup = new Map(stored.map((article) => [article.markup ?? '', article]))
    const { unchanged, ...content } = await this.#workers.run(
      'parseFeed',
      {
        ...documentOf(fetched),
        known: [...byMarkup.keys()],
      },
      giving,
    )
    return unchanged
      ? { ...content, unchanged: unchanged.map((markup) => (markup && byMarkup.get(markup)) || null) }
      : content
  }

  async #parse(site: Site, fetched: Fetched, url: string): Promise<FullReading> {
    const content = await this.#contentOf(fetched)
    return { content, validators: validatorsOf(fetched), url: mayMove(site, url) ? url : site.url }
  }
}
