import type { Item } from '../../../shared/model/article'
import type { Feed, FeedDraft } from '../../../shared/model/feed'
import { nameFromAddress, readAddress } from '../../articles/address'
import type { FeedStore } from '../../articles/feed-store'
import type { Site } from '../../platform/fetch/credentials'
import { cannotRead } from '../../platform/fetch/failures'
import type { FullReading } from '../source'
import { NEVER_FETCHED, type Reading, type ReadOptions, type Source } from '../source'
import { differ } from '../traits'
import type { FeedReader } from './feed-reader'

interface Needs {
  feeds: FeedStore
  reader: FeedReader
}

/** Feeds that a site publishes as RSS, Atom or JSON. */
export class PlainFeeds implements Source<{ kind: 'feed' }> {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** The feed at a typed address. Nothing is stored. */
  async find({ url: typed, access }: FeedDraft): Promise<FullReading> {
    const url = readAddress(typed)
    return this.#with.reader.find({ url, access }).catch(cannotRead(url))
  }

  async read(feed: Feed, { inFull }: ReadOptions): Promise<Reading> {
    const reading = await this.#with.reader.read(feed, inFull ? null : feed.validators)
    if (feed.skipBacklog) for (const item of reading.content?.items ?? []) item.isNews = false
    return reading
  }

  async sample({ url, access }: FeedDraft): Promise<Item[]> {
    return (await this.#with.reader.find({ url: readAddress(url), access })).content.items
  }

  async checkNew(draft: FeedDraft, found?: FullReading): Promise<{ draft: FeedDraft; reading: FullReading }> {
    this.#with.feeds.refuseDuplicate(readAddress(draft.url))
    const reading = found ?? (await this.find(draft))
    const name = draft.name || reading.content.title || nameFromAddress(reading.url)
    return { draft: { ...draft, name, url: reading.url }, reading }
  }

  async checkEdit(before: Feed, draft: FeedDraft): Promise<() => Partial<Feed>> {
    const edited = { ...draft, url: draft.url === before.url ? before.url : readAddress(draft.url) }
    return () => ({ ...edited, ...(differ(before, edited, 'url', 'access') && NEVER_FETCHED) })
  }

  siteOf(feed: Feed): Site {
    return feed
  }
}
