import { isDeepStrictEqual } from 'node:util'
import { LRUCache } from 'lru-cache'
import type { Head, Item } from '../../../shared/model/article'
import type { Access, Feed, FeedDraft } from '../../../shared/model/feed'
import {
  type Listing,
  MAX_LISTINGS,
  type PagePreview,
  type PageSource,
  type Proposal,
} from '../../../shared/model/page-feed'
import { searchWayOf, withWords } from '../../../shared/model/search'
import { remember } from '../../../shared/util/collections'
import { WeirError } from '../../../shared/util/errors'
import { MINUTE, SECOND } from '../../../shared/util/units'
import { nameFromAddress, readAddress } from '../../articles/address'
import type { FeedStore } from '../../articles/feed-store'
import { itemView } from '../../articles/views'
import type { Site } from '../../platform/fetch/credentials'
import { cannotRead } from '../../platform/fetch/failures'
import type { Page, PageCache, PageRequest } from '../../platform/fetch/page-cache'
import { digest } from '../../platform/ids'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { FullReading, OfKind, Query, Source, Unfiltered } from '../source'
import { differ } from '../traits'
import { checkSource, scrape, siteOfListing } from './scraper'
import { StoredItems } from './stored-items'

const PREVIEWED = 100
const PREVIEWED_PAGES = 3
const HELD_PAGES = MAX_LISTINGS + PREVIEWED_PAGES
const HELD_MS = 10 * MINUTE
const FAILURE_HELD_MS = MINUTE

interface Needs {
  feeds: FeedStore
  entryRecords: Unfiltered
  pages: PageCache
  workers: WorkerPool
}
type PageFeed = Site & Partial<Pick<Feed, 'id' | 'knownSources'>>

/** A digest of every setting that affects which items a listing gives. */
function listingKey(listing: Listing, { keepEmpty }: PageSource): string {
  return digest(JSON.stringify([listing, keepEmpty]))
}

/** Tells apart two feeds that are made from one page. */
export function markedAddress(source: PageSource): string {
  return `${source.listings[0]?.url}#${digest(JSON.stringify(source))}`
}

const viaOf = (listing: Listing, home: Site): string | undefined =>
  siteOfListing(listing, home) === home ? undefined : digest(new URL(listing.url).origin)

function until(signal: AbortSignal | undefined, request: PageRequest): PageRequest {
  return { ...request, site: { ...request.site, signal } }
}

/** Feeds that are made from web pages. */
export class PageFeeds implements Source<PageSource> {
  readonly #with: Needs
  readonly #held = new LRUCache<string, Promise<Page>>({ max: HELD_PAGES, ttl: HELD_MS, ttlAutopurge: true })

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** A feed that is not stored yet has no backlog: like any feed that is added, it is all offered to the rules. */
  async read(feed: OfKind<PageFeed, PageSource>, { signal }: { signal?: AbortSignal } = {}): Promise<FullReading> {
    const { entryRecords, pages, workers } = this.#with
    const { source } = feed
    const known = new Set(feed.knownSources)
    const isKnown = (listing: Listing): boolean => known.has(listingKey(listing, source))
    const stored = new StoredItems(feed.id ? entryRecords.originalsOf(feed.id) : [])
    const recall = ({ guid }: Item, listing: Listing): Item | undefined => {
      const earlier = isKnown(listing) ? stored.withGuid(guid) : undefined
      return earlier?.body.html ? earlier : undefined
    }
    const { title, items, answered, problems } = await scrape({
      source,
      site: feed,
      workers,
      getPage: (request) => pages.get(until(signal, request)),
      settle: (listed, now) => stored.settle(listed, now),
      recall,
      // A backlog item is kept even if its page fails, or it would count as news once the page answers.
      keepsUnfetched: (listing) => feed.id !== undefined && !isKnown(listing),
    })

    const listedBy = new Map(
      [...answered].reverse().flatMap(([listing, all]) => all.map(({ guid }) => [guid, listing])),
    )
    const news = new Set(
      [...answered].flatMap(([listing, all]) => (!feed.id || isKnown(listing) ? all : []).map(({ guid }) => guid)),
    )
    return {
      content: {
        title,
        items: items.map((item) => ({
          ...item,
          via: viaOf(listedBy.get(item.guid) as Listing, feed),
          isNews: news.has(item.guid),
        })),
      },
      knownSources: [...new Set([...known, ...[...answered.keys()].map((listing) => listingKey(listing, source))])],
      problem: problems.join('; ') || undefined,
      validators: null,
      url: feed.url,
    }
  }

  async sample({ source: typed, access }: OfKind<FeedDraft, PageSource>): Promise<Item[]> {
    const source = await this.#check(typed, access)
    return (await this.read({ url: this.#addressOf(source), access, source })).content.items
  }

  async checkNew(
    draft: OfKind<FeedDraft, PageSource>,
    { signal }: { signal?: AbortSignal },
  ): Promise<{ draft: FeedDraft; reading: FullReading }> {
    const { access } = draft
    const source = await this.#check(draft.source, access, signal)
    const url = this.#addressOf(source)
    this.#with.feeds.refuseDuplicate(url)
    const reading = await this.read({ url, access, source }, { signal }).catch(cannotRead(url))
    return {
      draft: { ...draft, source, url, name: draft.name || reading.content.title || nameFromAddress(url) },
      reading,
    }
  }

  /** A listing that is unchanged stays known, so what it gained while a cookie was stale is still news. */
  async checkEdit(before: Feed, draft: OfKind<FeedDraft, PageSource>): Promise<(current: Feed) => Partial<Feed>> {
    const isMoved = draft.url !== before.url
    const listings = draft.source.listings.map((listing, at) =>
      at === 0 && isMoved ? { ...listing, url: draft.url } : listing,
    )
    const source = await this.#check({ ...draft.source, listings }, draft.access)
    const url = differ(before, { ...draft, source }, 'access', 'source')
      ? this.#addressOf(source, before.id)
      : before.url
    const keys = source.listings.map((listing) => listingKey(listing, source))
    return ({ knownSources }) => ({
      ...draft,
      url,
      source,
      knownSources: knownSources.filter((key) => keys.includes(key)),
    })
  }

  /** The page of results is read as the first listing is. No result's own page is fetched until it is taken. */
  async *search(feed: OfKind<Feed, PageSource>, { words }: Query, signal: AbortSignal): AsyncIterable<Item[]> {
    const { pages, workers } = this.#with
    const { listings, timeZone, intervalSeconds, timeoutMs } = feed.source
    const [listing, way] = [listings[0], searchWayOf(feed)]
    if (!listing || way?.kind !== 'address') return
    const limits = { gapMs: intervalSeconds * SECOND, timeoutMs: timeoutMs ?? undefined }
    const document = await pages.get({ url: withWords(way.template, words), site: { ...feed, signal }, ...limits })
    const { listed } = await workers.run('readListing', { document, listing, timeZone, mayBeEmpty: true })
    const items = listed.map(({ item }) => item)
    yield listing.content.trim()
      ? items.map((item) => (item.torrent ? item : { ...item, linkMayBeTorrent: true }))
      : items
  }

  /** An article's links are fetched with the secrets of its index page, and that page's access to the local network. */
  siteOf(feed: OfKind<Feed, PageSource>, { via }: Head): Site | undefined {
    const listing = feed.source.listings.find((candidate) => viaOf(candidate, feed) === via)
    return listing && siteOfListing(listing, feed)
  }

  async propose(site: Site, url = site.url): Promise<Proposal[]> {
    return this.#with.workers.run('proposeListings', await this.#heldPage({ url, site }))
  }

  async preview(
    draft: PageSource,
    { access, signal }: Omit<Site, 'url'>,
    countTakes: (items: Item[]) => Promise<number>,
  ): Promise<PagePreview> {
    const source = await this.#check(draft, access, signal)
    const site = { url: source.listings[0]?.url ?? '', access }
    const notes: string[] = []
    const { title, items, problems } = await scrape({
      source,
      site,
      workers: this.#with.workers,
      getPage: (request) => this.#heldPage(until(signal, request)),
      maxVisits: PREVIEWED_PAGES,
      onNote: (note) => notes.push(note),
    })
    const first = items.slice(0, PREVIEWED).map((item) => itemView(item, item.body))
    return {
      title: title || nameFromAddress(site.url),
      total: items.length,
      first,
      problems: [...problems, ...notes],
      wouldTake: await countTakes(items),
    }
  }

  /** Checks the source. A listing with no pattern or selector is given the likeliest proposal. */
  async #check(source: PageSource, access: Access, signal?: AbortSignal): Promise<PageSource> {
    const listings: Listing[] = []
    const home = { url: readAddress(source.listings[0]?.url ?? ''), access }
    for (const listing of source.listings) {
      const url = readAddress(listing.url)
      const isBlank = !listing.index.trim() && !listing.link.trim()
      const [best] = isBlank
        ? await this.propose({ ...siteOfListing({ ...listing, url }, home), signal }, url)
        : [listing]
      if (!best) throw new WeirError('the page has no run of like links, so it needs an index pattern or a selector')
      listings.push({ ...listing, index: best.index })
    }
    return checkSource({ ...source, listings }, this.#with.workers)
  }

  /** The feed's address: its first index page, with a fragment added if another feed has that address. */
  #addressOf(source: PageSource, id?: string): string {
    const url = source.listings[0]?.url ?? ''
    const other = this.#with.feeds.withAddress(url)
    return !other || other.id === id || isDeepStrictEqual(other.source, source) ? url : markedAddress(source)
  }

  /** Previews run as the user types, so they reuse each page, even one that failed or forbids caching. */
  #heldPage(request: PageRequest): Promise<Page> {
    const key = JSON.stringify([request.url, new URL(request.site.url).origin, request.site.access])
    return remember(this.#held, key, () => {
      const page = this.#with.pages.get(request)
      page.catch(() =>
        request.site.signal?.aborted ? this.#held.delete(key) : this.#held.set(key, page, { ttl: FAILURE_HELD_MS }),
      )
      return page
    })
  }
}
