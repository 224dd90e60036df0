import type { Item } from '../../../shared/model/article'
import type { Feed, FeedDraft } from '../../../shared/model/feed'
import { searchWayOf, withWords } from '../../../shared/model/search'
import { nameFromAddress, readAddress } from '../../articles/address'
import type { FeedStore } from '../../articles/feed-store'
import type { Site } from '../../platform/fetch/credentials'
import { cannotRead, isDown, StatusError } from '../../platform/fetch/failures'
import type { Indexers } from '../indexer/indexers'
import type { FullReading } from '../source'
import { NEVER_FETCHED, type Query, type Reading, type ReadOptions, type Source } from '../source'
import { differ } from '../traits'
import type { FeedReader } from './feed-reader'

interface Needs {
  feeds: FeedStore
  reader: FeedReader
  indexers: Indexers
}

/** Feeds that a site publishes as RSS, Atom or JSON. */
export class PlainFeeds implements Source<{ kind: 'feed' }> {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** The feed at a typed address. Nothing is stored. */
  async find({ url: typed, access }: FeedDraft, signal?: AbortSignal): Promise<FullReading> {
    const url = readAddress(typed)
    return this.#with.reader.find({ url, access, signal }).catch(cannotRead(url))
  }

  async read(feed: Feed, { inFull, signal, stored }: ReadOptions): Promise<Reading> {
    const reading = await this.#with.reader.read({ ...feed, signal }, inFull ? null : feed.validators, { stored })
    if (feed.skipBacklog) for (const item of reading.content?.items ?? []) item.isNews = false
    return reading
  }

  async sample({ url, access }: FeedDraft): Promise<Item[]> {
    return (await this.#with.reader.find({ url: readAddress(url), access })).content.items
  }

  async checkNew(
    draft: FeedDraft,
    { found, signal }: { found?: FullReading; signal?: AbortSignal },
  ): Promise<{ draft: FeedDraft; reading: FullReading }> {
    this.#with.feeds.refuseDuplicate(readAddress(draft.url))
    const reading = found ?? (await this.find(draft, signal))
    const name = draft.name || reading.content.title || nameFromAddress(reading.url)
    return { draft: { ...draft, name, url: reading.url }, reading }
  }

  async checkEdit(before: Feed, draft: FeedDraft, signal?: AbortSignal): Promise<() => Partial<Feed>> {
    const edited = { ...draft, url: draft.url === before.url ? before.url : await this.#feedAt(before, draft, signal) }
    return () => ({ ...edited, ...(differ(before, edited, 'url', 'access') && NEVER_FETCHED) })
  }

  async *search(feed: Feed, query: Query, signal: AbortSignal): AsyncIterable<Item[]> {
    const way = searchWayOf(feed)
    if (way?.kind === 'indexer') yield* this.#with.indexers.search(feed, query, signal)
    else if (way) yield await this.#with.reader.itemsAt(withWords(way.template, query.words), { ...feed, signal })
  }

  /** The feed that a new address leads to. One that gives no document yet is taken as it is. */
  async #feedAt({ id }: Feed, { url: typed, access }: FeedDraft, signal?: AbortSignal): Promise<string> {
    const url = readAddress(typed)
    this.#with.feeds.refuseDuplicate(url, id)
    return this.#with.reader.find({ url, access, signal }).then(
      (found) => found.url,
      (error) => (isDown(error) || error instanceof StatusError ? url : cannotRead(url)(error)),
    )
  }

  siteOf(feed: Feed): Site {
    return feed
  }
}
