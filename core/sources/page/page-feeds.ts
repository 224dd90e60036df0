import { isDeepStrictEqual } from 'node:util'
import type { Head, Item } from '../../../shared/model/article'
import type { Access, Feed } from '../../../shared/model/feed'
import {
  type Listing,
  MAX_LISTINGS,
  type PagePreview,
  type PageSource,
  type Proposal,
} from '../../../shared/model/page-feed'
import { remember } from '../../../shared/util/collections'
import { WeirError } from '../../../shared/util/errors'
import { MINUTE } from '../../../shared/util/units'
import { nameFromAddress, readAddress } from '../../articles/address'
import type { FeedStore } from '../../articles/feed-store'
import { itemView } from '../../articles/views'
import type { Pipes } from '../../filters/pipes'
import type { Site } from '../../platform/fetch/credentials'
import type { Page, PageCache, PageRequest } from '../../platform/fetch/page-cache'
import { digest } from '../../platform/ids'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { FullReading } from '../feed/feed-reader'
import { checkSource, scrape, siteOfListing } from './scraper'

const PREVIEWED = 100
const PREVIEWED_PAGES = 3
const HELD_PAGES = MAX_LISTINGS + PREVIEWED_PAGES
const HELD_MS = 10 * MINUTE
const FAILURE_HELD_MS = MINUTE

interface Needs {
  feeds: FeedStore
  pipes: Pipes
  pages: PageCache
  workers: WorkerPool
}
type PageFeed = Site & Partial<Pick<Feed, 'id' | 'knownSources'>>

/** It changes with anything that could bring other items out of the same page. */
export function listingKey(listing: Listing, { keepEmpty }: PageSource): string {
  return digest(JSON.stringify([listing, keepEmpty]))
}

/** Tells apart two feeds that are made from one page. */
export function markedAddress(source: PageSource): string {
  return `${source.listings[0]?.url}#${digest(JSON.stringify(source))}`
}

const viaOf = (listing: Listing, home: Site): string | undefined =>
  siteOfListing(listing, home) === home ? undefined : digest(new URL(listing.url).origin)

/** An article's torrent is fetched as its index page was: with that one's secrets, and that one's trust. */
export function siteOfArticle(feed: Site, { listings }: PageSource, { via }: Head): Site | undefined {
  const listing = listings.find((candidate) => viaOf(candidate, feed) === via)
  return listing && siteOfListing(listing, feed)
}

/** The source stage for feeds that are made from web pages. */
export class PageFeeds {
  readonly #with: Needs
  readonly #held = new Map<string, Promise<Page>>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** The source made whole, with the likeliest proposal wherever it says nothing of how to read a page. */
  async check(source: PageSource, access: Access): Promise<PageSource> {
    const listings: Listing[] = []
    const home = { url: readAddress(source.listings[0]?.url ?? ''), access }
    for (const listing of source.listings) {
      const url = readAddress(listing.url)
      const isBlank = !listing.index.trim() && !listing.link.trim()
      const [best] = isBlank ? await this.propose(siteOfListing({ ...listing, url }, home), url) : [listing]
      if (!best) throw new WeirError('the page has no run of like links, so it needs an index pattern or a selector')
      listings.push({ ...listing, index: best.index })
    }
    return checkSource({ ...source, listings }, this.#with.workers)
  }

  /** Its first index page, marked if another feed has that address. */
  addressOf(source: PageSource, id?: string): string {
    const url = source.listings[0]?.url ?? ''
    const other = this.#with.feeds.withAddress(url)
    return !other || other.id === id || isDeepStrictEqual(other.source, source) ? url : markedAddress(source)
  }

  /** A feed that is not stored yet has no backlog: like any feed that is added, it is all offered to the rules. */
  async read(feed: PageFeed, source: PageSource): Promise<FullReading> {
    const { pipes, pages, workers } = this.#with
    const known = new Set(feed.knownSources)
    const isKnown = (listing: Listing): boolean => known.has(listingKey(listing, source))
    const stored = new Map(feed.id ? pipes.originalsOf(feed.id).map((item) => [item.guid, item]) : [])
    const recall = ({ guid }: Item, listing: Listing): Item | undefined => {
      const earlier = isKnown(listing) ? stored.get(guid) : undefined
      return earlier?.body.html ? earlier : undefined
    }
    const { title, items, answered, problems } = await scrape({
      source,
      site: feed,
      workers,
      getPage: (request) => pages.get(request),
      recall,
      // Left out of a backlog, it would pass for news on the day that its page answers.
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
        items: items.map((item) => ({ ...item, via: viaOf(listedBy.get(item.guid) as Listing, feed) })),
      },
      isBacklog: ({ guid }) => !news.has(guid),
      knownSources: [...new Set([...known, ...[...answered.keys()].map((listing) => listingKey(listing, source))])],
      problem: problems.join('; ') || undefined,
      validators: null,
      url: feed.url,
    }
  }

  async propose(site: Site, url = site.url): Promise<Proposal[]> {
    return this.#with.workers.run('proposeListings', await this.#heldPage({ url, site }))
  }

  async preview(
    draft: PageSource,
    access: Access,
    countTakes: (items: Item[]) => Promise<number>,
  ): Promise<PagePreview> {
    const source = await this.check(draft, access)
    const site = { url: source.listings[0]?.url ?? '', access }
    const notes: string[] = []
    const { title, items, problems } = await scrape({
      source,
      site,
      workers: this.#with.workers,
      getPage: (request) => this.#heldPage(request),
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

  /** While someone types nothing is asked again, not even a page that failed or forbids caching. */
  #heldPage(request: PageRequest): Promise<Page> {
    const key = JSON.stringify([request.url, new URL(request.site.url).origin, request.site.access])
    const [oldest = ''] = this.#held.keys()
    if (!this.#held.has(key) && this.#held.size >= HELD_PAGES) this.#held.delete(oldest)
    return remember(this.#held, key, () => {
      const page = this.#with.pages.get(request)
      const forgetAfter = (delay: number): unknown => setTimeout(() => this.#held.delete(key), delay).unref()
      page.then(
        () => forgetAfter(HELD_MS),
        () => forgetAfter(FAILURE_HELD_MS),
      )
      return page
    })
  }
}
