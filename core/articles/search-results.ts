import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { writeFile } from 'atomically'
import { LRUCache } from 'lru-cache'
import * as z from 'zod'
import { type Article, articleSchema, type Body, bodySchema, feedIdOf } from '../../shared/model/article'
import { DAY } from '../../shared/util/units'
import { PRIVATE } from '../platform/storage/damage'
import type { Storage } from '../platform/storage/json-file'
import type { SortedFeed } from './sorted-feed'

const KEPT_SEARCHES = 4
const KEPT_SHOWS = 20
const CACHED_MS = DAY

const resultSchema = z.object({ article: articleSchema, body: bodySchema })
export type Result = { article: Article; body: Body }
const cacheSchema = z.object({
  words: z.string(),
  at: z.number(),
  feeds: z.array(z.tuple([z.string(), z.array(resultSchema)])),
})

/** One feed's results, newest first. */
export interface FeedResults extends SortedFeed {
  byId: Map<string, Result>
}
export type Search = Map<string, FeedResults>

export function feedResults(results: Result[]): FeedResults {
  const articles = results.map(({ article }) => article).sort((a, b) => b.date - a.date)
  const byId = new Map(results.map((result) => [result.article.id, result]))
  return { articles, dates: articles.map(({ date }) => date), byId }
}

/**
 * What the last few searches found, by feed. They belong to no feed's articles. The very last is cached on disk, so
 * that the command can take a result which an earlier run printed.
 */
export class SearchResults {
  readonly #path: string
  #searches: LRUCache<string, Search> | null = null
  /** What the searches for missing episodes found, apart from the user's own. */
  readonly #byShow = new LRUCache<string, Search>({ max: KEPT_SHOWS, ttl: CACHED_MS })

  constructor({ storage }: { storage: Storage }) {
    this.#path = join(storage.configDir, 'cache', 'search.json.gz')
  }

  begin(words: string): Search {
    const search: Search = new Map()
    this.#all().set(words, search)
    return search
  }

  /** Blank words stand for the last search. */
  of(words: string): Search | undefined {
    return words ? this.#all().peek(words) : [...this.#all().values()][0]
  }

  ofShow(showId: string): Search | undefined {
    return this.#byShow.peek(showId)
  }

  addForShow(showId: string, feedId: string, results: Result[]): void {
    const search: Search = this.#byShow.get(showId) ?? new Map()
    const all = new Map([
      ...(search.get(feedId)?.byId ?? []),
      ...results.map((result) => [result.article.id, result] as const),
    ])
    this.#byShow.set(showId, search.set(feedId, feedResults([...all.values()])))
  }

  /** The last search that found the article. */
  holding(id: string): Search | undefined {
    return [...this.#all().values(), ...this.#byShow.values()].find((search) => search.get(feedIdOf(id))?.byId.has(id))
  }

  find(id: string): Result | undefined {
    return this.holding(id)?.get(feedIdOf(id))?.byId.get(id)
  }

  /** Articles that are about to be stored take the read marks that they had as results, and the results' places. */
  handOverTo(feedId: string, fresh: readonly Article[]): void {
    for (const search of this.#inMemory())
      for (const article of search.has(feedId) ? fresh : [])
        article.read ||= search.get(feedId)?.byId.get(article.id)?.article.read ?? false
    this.replaceWith(feedId, fresh)
  }

  /** A result that is stored is listed as the stored article, so that there is one row and one read mark. */
  replaceWith(feedId: string, stored: readonly Article[]): void {
    for (const search of this.#inMemory()) {
      const listed = search.get(feedId)
      if (!listed || stored.every((article) => (listed.byId.get(article.id)?.article ?? article) === article)) continue
      const results = listed.byId
      for (const article of stored) {
        const result = results.get(article.id)
        if (result) result.article = article
      }
      // The rows stay where they are, although an undated article is stored with another date.
      const articles = listed.articles.map(({ id }) => (results.get(id) as Result).article)
      search.set(feedId, { ...listed, articles })
    }
  }

  /** Results that cannot be cached are merely searched for again. */
  async cache(words: string, search: Search): Promise<void> {
    const feeds = Array.from(search, ([feedId, { byId }]) => [feedId, [...byId.values()]])
    const packed = gzipSync(JSON.stringify({ words, at: Date.now(), feeds }), { level: 1 })
    await writeFile(this.#path, packed, { ...PRIVATE, fsync: false }).catch(() => {})
  }

  #inMemory(): Search[] {
    return [...(this.#searches?.values() ?? []), ...this.#byShow.values()]
  }

  #all(): LRUCache<string, Search> {
    if (this.#searches) return this.#searches
    this.#searches = new LRUCache({ max: KEPT_SEARCHES })
    const cached = this.#readCache()
    if (cached && Date.now() - cached.at < CACHED_MS)
      this.#searches.set(cached.words, new Map(cached.feeds.map(([feedId, results]) => [feedId, feedResults(results)])))
    return this.#searches
  }

  #readCache(): z.infer<typeof cacheSchema> | null {
    try {
      return cacheSchema.parse(JSON.parse(gunzipSync(readFileSync(this.#path)).toString()))
    } catch {
      return null
    }
  }
}
