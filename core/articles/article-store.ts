import { LRUCache } from 'lru-cache'
import { type Article, type Body, feedIdOf } from '../../shared/model/article'
import { groupBy, remember } from '../../shared/util/collections'
import { WeirError } from '../../shared/util/errors'
import type { Events } from '../platform/events'
import type { Storage } from '../platform/storage/json-file'
import { TimeSlicer } from '../platform/time-slicer'
import { Copies } from './copies'
import type { FeedStore } from './feed-store'
import { LoadedFeeds } from './loaded-feeds'
import type { Merge } from './merge'
import type { SearchResults } from './search-results'
import type { StoredArticles } from './stored-articles'
import { StoredFeed, type Surroundings } from './stored-feed'

const NO_BODY: Body = { html: '' }
const CACHED_TEXT_FILES = 4

interface Needs {
  storage: Storage
  events: Events
  feeds: FeedStore
  searchResults: SearchResults
  closing: AbortSignal
}

/**
 * Each feed's articles. They are loaded when used and leave memory soon after, so an article that is kept for long is
 * known by its id, not its identity. Their texts stay on disk until they are asked for.
 */
export class ArticleStore {
  readonly #events: Events
  readonly #feeds: FeedStore
  readonly #searchResults: SearchResults
  readonly #stored = new Map<string, StoredFeed>()
  readonly #loaded: LoadedFeeds
  readonly #surroundings: Surroundings
  #copies: Copies | null = null

  constructor({ storage, events, feeds, searchResults, closing }: Needs) {
    this.#searchResults = searchResults
    this.#events = events
    this.#feeds = feeds
    // An article and its copies share a read mark by identity.
    this.#loaded = new LoadedFeeds(closing, (feedId) => this.#copies?.involves(feedId) ?? false)
    this.#surroundings = {
      storage,
      recentTexts: new LRUCache({ max: CACHED_TEXT_FILES }),
      onLoad: (feed, articles) => {
        this.#loaded.add(feed)
        searchResults.replaceWith(feed.id, articles)
      },
      onDamage: (feedId) => feeds.note(feedId, { validators: null }),
    }
  }

  get copies(): Copies {
    return this.#copies?.feeds === this.#feeds.all ? this.#copies : this.#findCopies()
  }

  of(feedId: string): StoredArticles {
    return this.#feed(feedId).current
  }

  /** Keeps these feeds in memory for a while once they are loaded, in place of those that the holder named before. */
  hold(holder: object, feedIds: Iterable<string>, forMs: number): void {
    this.#loaded.hold(holder, feedIds, forMs)
  }

  /** The feed's articles stay the same objects while `task` runs, as they must between a merge and its commit. */
  keepDuring<Result>(feedId: string, task: () => Promise<Result>): Promise<Result> {
    return this.#loaded.keepDuring(feedId, task)
  }

  /** Loads the feeds, letting other work go on meanwhile. */
  async load(feedIds: string[]): Promise<void> {
    const slicer = new TimeSlicer()
    for (const feedId of feedIds) {
      void this.of(feedId).content
      if (slicer.isDue) await slicer.yieldIfDue()
    }
  }

  /** For work on one feed after another: a feed that was not in memory before it leaves again at once. */
  async visit<Result>(feedId: string, task: () => Promise<Result>): Promise<Result> {
    const before = this.#stored.get(feedId)
    const wasLoaded = before?.isLoaded && before.current.size > 0
    try {
      return await task()
    } finally {
      const feed = this.#stored.get(feedId)
      if (feed && !wasLoaded) this.#loaded.unload(feed)
    }
  }

  /** A stored article, or a search's result. */
  find(id: string): Article | undefined {
    return this.findStored(id) ?? this.#searchResults.find(id)?.article
  }

  findStored(id: string): Article | undefined {
    return this.#named(feedIdOf(id))?.current.articles.find((article) => article.id === id)
  }

  get(id: string): Article {
    const article = this.find(id)
    if (!article) throw new WeirError('That article is no longer stored')
    return article
  }

  findAll(ids: string[]): Article[] {
    return [...groupBy(ids, feedIdOf)].flatMap(([feedId, ofFeed]) => {
      const wanted = new Set(ofFeed)
      const stored = this.#named(feedId)?.current.articles.filter(({ id }) => wanted.delete(id)) ?? []
      return [...stored, ...[...wanted].flatMap((id) => this.#searchResults.find(id)?.article ?? [])]
    })
  }

  bodyOf(id: string): Body | undefined {
    return this.#named(feedIdOf(id))?.bodyOf(id) ?? this.#searchResults.find(id)?.body
  }

  /** Pairs each article with its body, reading each feed's texts once. */
  withBodies<Result>(articles: readonly Article[], use: (article: Article, body: Body) => Result): Result[] {
    const results = new Map<Article, Result>()
    for (const ofFeed of groupBy(articles, ({ id }) => feedIdOf(id)).values()) {
      for (const article of ofFeed) results.set(article, use(article, this.bodyOf(article.id) ?? NO_BODY))
    }
    return articles.map((article) => results.get(article) as Result)
  }

  /** A feed's articles with their bodies. */
  itemsOf(feedId: string): (Article & { body: Body })[] {
    return this.withBodies(this.of(feedId).articles, (article, body) => ({ ...article, body }))
  }

  /** Marks their copies in other feeds too. */
  mark(articles: readonly Article[], read: boolean): void {
    this.#markOnly(
      articles.flatMap((article) => this.copies.groupOf(article)),
      read,
    )
  }

  /** Stores a merge, writing only what it changes. */
  async commit(feedId: string, merged: Merge): Promise<void> {
    const feed = this.#feed(feedId)
    const earlier = this.copies.involves(feedId) && new Set(feed.current.articles)
    this.#searchResults.handOverTo(feedId, merged.fresh)
    if (feed.apply(merged)) {
      if (earlier) this.#findCopies(new Set(merged.articles.filter((article) => !earlier.has(article))))
      this.#events.changed('articles', 'feeds')
    }
    await feed.flush()
  }

  /** Changes fields of the stored articles that have these articles' ids, and nothing else. */
  revise(feedId: string, wanted: Merge['revisions']): Promise<void> {
    const { articles, dropped, removed, mostListed } = this.of(feedId)
    const fieldsById = new Map(wanted.map(([{ id }, fields]) => [id, fields]))
    const revisions = articles.flatMap((article): Merge['revisions'] => {
      const fields = fieldsById.get(article.id)
      return fields ? [[article, fields]] : []
    })
    return this.commit(feedId, { articles, dropped, removed, mostListed, fresh: [], revisions, bodies: new Map() })
  }

  async remove(feedId: string): Promise<void> {
    const feed = this.#feed(feedId)
    await feed.remove()
    this.#stored.delete(feedId)
    this.#loaded.delete(feed)
    this.#copies = null
    this.#events.changed('articles')
  }

  async flush(): Promise<void> {
    await Promise.all(this.#loaded.all.map((feed) => feed.flush().then(() => feed.cacheOutline())))
  }

  /** An article may not be a stored one: a search's result, one that the cap had no room for, or one held for long. */
  #markOnly(articles: readonly Article[], read: boolean): void {
    const changed = articles.filter((article) => article.read !== read)
    for (const [feedId, ofFeed] of groupBy(changed, ({ id }) => feedIdOf(id)))
      this.#feed(feedId).mark(new Set(ofFeed.map(({ id }) => id)), read)
    for (const article of changed) article.read = read
    if (changed.length > 0) this.#events.changed('articles', 'feeds')
  }

  /** Gives each article and its copies one mark. An arrival takes the others', and of marks stored apart, read wins. */
  #findCopies(arrivals?: Set<Article>): Copies {
    this.#copies = new Copies(this.#feeds.all, (feedId) => this.of(feedId))
    const byMark = groupBy(this.#copies.groups.values(), (group) =>
      group.some((article) => article.read && !arrivals?.has(article)),
    )
    for (const [isRead, groups] of byMark) this.#markOnly(groups.flat(), isRead)
    return this.#copies
  }

  /** An article's id may come from a caller, or from a take whose feed is gone. An import stores articles before their feed. */
  #named(feedId: string): StoredFeed | undefined {
    return this.#feeds.find(feedId) ? this.#feed(feedId) : this.#stored.get(feedId)
  }

  #feed(feedId: string): StoredFeed {
    return remember(this.#stored, feedId, () => new StoredFeed(feedId, this.#surroundings))
  }
}
