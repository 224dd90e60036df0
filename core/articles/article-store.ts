import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { LRUCache } from 'lru-cache'
import * as z from 'zod'
import { type Article, type Body, bodySchema, feedIdOf } from '../../shared/model/article'
import { groupBy, remember } from '../../shared/util/collections'
import { WeirError } from '../../shared/util/errors'
import type { Events } from '../platform/events'
import { DeferredSave } from '../platform/storage/deferred-save'
import { JsonFile, type Storage } from '../platform/storage/json-file'
import { type ArticleColumns, articleColumnsSchema, COLUMN_MIGRATIONS, toColumns } from './columns'
import { Copies } from './copies'
import type { FeedStore } from './feed-store'
import type { Merge } from './merge'
import type { SearchResults } from './search-results'
import { StoredArticles } from './stored-articles'

const textsSchema = z.object({ bodies: z.record(z.string(), bodySchema) })
const NO_BODY: Body = { html: '' }
const CACHED_TEXT_FILES = 4

type Bodies = Record<string, Body>

interface Loaded {
  feedContent: StoredArticles
  file: JsonFile<ArticleColumns>
  textsFile: JsonFile<{ bodies: Bodies }>
  saving: DeferredSave
}

interface Needs {
  storage: Storage
  events: Events
  feeds: FeedStore
  searchResults: SearchResults
}

/** Each feed's articles, loaded on first use. Their texts stay on disk until they are asked for. */
export class ArticleStore {
  readonly #storage: Storage
  readonly #events: Events
  readonly #feeds: FeedStore
  readonly #searchResults: SearchResults
  readonly #loaded = new Map<string, Loaded>()
  readonly #recentBodies = new LRUCache<string, Bodies>({ max: CACHED_TEXT_FILES })
  #copies: Copies | null = null

  constructor({ storage, events, feeds, searchResults }: Needs) {
    this.#searchResults = searchResults
    this.#storage = storage
    this.#events = events
    this.#feeds = feeds
  }

  get copies(): Copies {
    return this.#copies?.feeds === this.#feeds.all ? this.#copies : this.#findCopies()
  }

  of(feedId: string): StoredArticles {
    return this.#load(feedId).feedContent
  }

  /** A stored article, or a search's result. */
  find(id: string): Article | undefined {
    return this.findStored(id) ?? this.#searchResults.find(id)?.article
  }

  findStored(id: string): Article | undefined {
    const feedId = feedIdOf(id)
    return /^\w+$/.test(feedId) ? this.of(feedId).articles.find((article) => article.id === id) : undefined
  }

  get(id: string): Article {
    const article = this.find(id)
    if (!article) throw new WeirError('That article is no longer stored')
    return article
  }

  findAll(ids: string[]): Article[] {
    return [...groupBy(ids, feedIdOf)].flatMap(([feedId, ofFeed]) => {
      const wanted = new Set(ofFeed)
      const stored = /^\w+$/.test(feedId) ? this.of(feedId).articles.filter(({ id }) => wanted.delete(id)) : []
      return [...stored, ...[...wanted].flatMap((id) => this.#searchResults.find(id)?.article ?? [])]
    })
  }

  bodyOf(id: string): Body | undefined {
    return this.#bodies(feedIdOf(id))[id] ?? this.#searchResults.find(id)?.body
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
    for (const article of articles) this.#markOnly(this.copies.groupOf(article), read)
  }

  /** Stores a merge, writing only the files that it changes. */
  async commit(feedId: string, { fresh, revisions, bodies, ...content }: Merge): Promise<void> {
    const { articles, dropped, removed } = content
    const loaded = this.#load(feedId)
    const before = loaded.feedContent.size > 0 ? this.#bodies(feedId) : {}
    // An object without a prototype is a plain hash table, which spares V8 a hidden class for each key.
    const after: Bodies = Object.create(null)
    for (const { id } of articles) after[id] = bodies.get(id) ?? before[id] ?? NO_BODY
    const isChanged =
      fresh.length > 0 ||
      revisions.length > 0 ||
      articles.length !== loaded.feedContent.size ||
      !isDeepStrictEqual(dropped, loaded.feedContent.dropped) ||
      !isDeepStrictEqual(removed, loaded.feedContent.removed)
    if (articles.some(({ id }) => !before[id] || !isDeepStrictEqual(before[id], after[id])))
      await loaded.textsFile.save({ bodies: after })
    this.#recentBodies.delete(feedId)
    if (!isChanged) return loaded.saving.flush()

    const earlier = this.copies.involves(feedId) && new Set(loaded.feedContent.articles)
    for (const [article, head] of revisions) Object.assign(article, head)
    this.#searchResults.replaceWith(feedId, fresh)
    loaded.feedContent = new StoredArticles(content)
    if (earlier) this.#findCopies(new Set(articles.filter((article) => !earlier.has(article))))
    this.#events.changed('articles', 'feeds')
    await loaded.saving.now()
  }

  /** Changes fields of stored articles, and nothing else. */
  revise(feedId: string, revisions: Merge['revisions']): Promise<void> {
    const { articles, dropped, removed, mostListed } = this.of(feedId)
    return this.commit(feedId, { articles, dropped, removed, mostListed, fresh: [], revisions, bodies: new Map() })
  }

  async remove(feedId: string): Promise<void> {
    const { saving, file, textsFile } = this.#load(feedId)
    saving.cancel()
    await saving.flush()
    this.#loaded.delete(feedId)
    this.#copies = null
    this.#recentBodies.delete(feedId)
    this.#events.changed('articles')
    await Promise.all([file.remove(), textsFile.remove()])
  }

  async flush(): Promise<void> {
    await Promise.all([...this.#loaded.values()].map(({ saving }) => saving.flush()))
  }

  #markOnly(articles: readonly Article[], read: boolean): void {
    for (const article of articles.filter((article) => article.read !== read)) {
      const { feedContent, saving } = this.#load(feedIdOf(article.id))
      feedContent.mark(article, read)
      if (!this.#storage.readOnly) saving.soon()
      this.#events.changed('articles', 'feeds')
    }
  }

  /** Gives each article and its copies one mark. An arrival takes the others', and of marks stored apart, read wins. */
  #findCopies(arrivals?: Set<Article>): Copies {
    this.#copies = new Copies(this.#feeds.all, (feedId) => this.of(feedId))
    for (const group of this.#copies.groups.values()) {
      const isRead = group.some((article) => article.read && !arrivals?.has(article))
      this.#markOnly(group, isRead)
    }
    return this.#copies
  }

  /** The feed must then be fetched in full. */
  #onDamage(feedId: string): void {
    this.#feeds.note(feedId, { validators: null })
  }

  #bodies(feedId: string): Bodies {
    const load = (): Bodies => this.#load(feedId).textsFile.load(() => this.#onDamage(feedId))?.bodies ?? {}
    return remember(this.#recentBodies, feedId, load)
  }

  #load(feedId: string): Loaded {
    return remember(this.#loaded, feedId, () => {
      const storage = this.#storage
      const pathIn = (folder: string): string => join(storage.configDir, 'rss', folder, `${feedId}.json`)
      const file = new JsonFile(storage, pathIn('articles'), {
        schema: articleColumnsSchema,
        migrations: COLUMN_MIGRATIONS,
        compact: true,
      })
      const packed = file.load(() => this.#onDamage(feedId))
      const loaded: Loaded = {
        feedContent: new StoredArticles(packed ?? { articles: [], dropped: [] }),
        file,
        textsFile: new JsonFile(storage, pathIn('texts'), { schema: textsSchema, compact: true }),
        saving: new DeferredSave(storage, () => file.save(toColumns(loaded.feedContent))),
      }
      return loaded
    })
  }
}
