import { LRUCache } from 'lru-cache'
import { type Article, feedIdOf, type Item } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import { type SearchedFeed, searchWayOf } from '../../shared/model/search'
import { remember } from '../../shared/util/collections'
import { messageOf, WeirError } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { areNewTorrents, fingerprintOf, recognise } from '../articles/fingerprint'
import { merge } from '../articles/merge'
import { feedResults, type Result, type SearchResults } from '../articles/search-results'
import type { Pipes } from '../filters/pipes'
import type { Events } from '../platform/events'
import { addressFor } from '../sources/indexer/queries'
import type { Query } from '../sources/source'
import type { Sources } from '../sources/sources'
import { withLinksToTry } from './link-trying'
import type { Refresher } from './refresher'

const KEPT_SEARCHES = 4

interface Needs {
  feeds: FeedStore
  articles: ArticleStore
  searchResults: SearchResults
  sources: Sources
  pipes: Pipes
  refresher: Refresher
  events: Events
}

/** Equal for two feeds whose searches would be the same request, such as two saved searches of one site. */
function searchKey(feed: Feed): string | null {
  const way = feed.enabled ? searchWayOf(feed) : null
  return (
    way && JSON.stringify([way.kind === 'address' ? way.template : addressFor(feed.url, {}), feed.access, feed.pipes])
  )
}

/** An edit replaces a feed's object, so a key is worked out once for each. */
const searchKeys = new WeakMap<Feed, string | null>()

/** The pipeline for a search: source, filters and merge, but no store. */
export class Searcher {
  readonly #with: Needs
  readonly #progress = new LRUCache<string, SearchedFeed[]>({ max: KEPT_SEARCHES })

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** Of these feeds, the ones to ask. */
  searchable(among: readonly Feed[] = this.#with.feeds.all): Feed[] {
    const asked = new Set<string | null>([null])
    return among.filter((feed) => {
      const key = remember(searchKeys, feed, () => searchKey(feed))
      return !asked.has(key) && asked.add(key)
    })
  }

  progressOf(words: string): SearchedFeed[] {
    return this.#progress.get(words) ?? []
  }

  /** Asks all the feeds at once. Whatever came before a failure or the signal stays. */
  async run(words: string, signal: AbortSignal): Promise<SearchedFeed[]> {
    const { searchResults, events } = this.#with
    const feeds = this.searchable()
    if (feeds.length === 0)
      throw new WeirError('No feed can be searched. Add a Torznab feed, or give a feed a search address.')
    const search = searchResults.begin(words)
    const progress = feeds.map(
      ({ id, name }): SearchedFeed => ({ id, name, state: 'searching', found: 0, error: null }),
    )
    this.#progress.set(words, progress)
    events.changed('search', 'articles')

    const ask = async (feed: Feed, stands: SearchedFeed): Promise<void> => {
      try {
        for await (const results of this.resultsFrom(feed, { words }, signal)) {
          // What an earlier page brought stays as it is, with its read mark.
          const shown = search.get(feed.id)?.byId
          search.set(feed.id, feedResults(results.map((result) => shown?.get(result.article.id) ?? result)))
          stands.found = results.length
          events.changed('search', 'articles')
        }
        stands.state = 'done'
      } catch (error) {
        Object.assign(
          stands,
          signal.aborted ? { state: 'cancelled' } : { state: 'failed', error: maskSecrets(messageOf(error)) },
        )
      }
      events.changed('search')
    }
    await Promise.all(feeds.map((feed, at) => ask(feed, progress[at] as SearchedFeed)))
    await searchResults.cache(words, search)
    return progress
  }

  /** All that one feed has found so far, after each page. */
  async *resultsFrom(feed: Feed, query: Query, signal: AbortSignal): AsyncIterable<Result[]> {
    const { sources, pipes } = this.#with
    let items: Item[] = []
    for await (const page of sources.of(feed).search?.(feed, query, signal) ?? []) {
      items = items.concat(withLinksToTry(feed, await pipes.applyOnce(feed, page, signal)))
      yield await this.#asResults(feed, items)
    }
  }

  /** Stores those of the articles that are only results, as they are being taken. */
  async keep(ids: string[]): Promise<void> {
    const { articles, searchResults, refresher } = this.#with
    for (const id of ids) {
      const result = articles.findStored(id) ? undefined : searchResults.find(id)
      if (result) await refresher.adopt(feedIdOf(id), { ...result.article, body: result.body })
    }
  }

  /** An item that the feed holds already is its stored article. Any other gets the id that a refresh would give it. */
  async #asResults({ id }: Feed, items: Item[]): Promise<Result[]> {
    const { articles, refresher } = this.#with
    const stored = articles.of(id).articles
    const [prints, known] = [items.map(fingerprintOf), stored.map(fingerprintOf)]
    const indexes = recognise(prints, known)
    const areNew = areNewTorrents(
      prints,
      indexes.map((index) => known[index]),
    )
    const matches = indexes.map((index, at) => (areNew[at] ? undefined : stored[index]))
    await refresher.recount(
      id,
      items.flatMap((item, at): [Article, Item][] => (matches[at] ? [[matches[at], item]] : [])),
    )
    const unknown = items.filter((_, at) => !matches[at])
    const { fresh, bodies } = merge(id, { articles: [], dropped: [] }, unknown, Date.now())
    return [
      ...articles.withBodies(
        matches.filter((article) => article !== undefined),
        (article, body) => ({ article, body }),
      ),
      ...fresh.map((article) => ({ article, body: bodies.get(article.id) ?? { html: '' } })),
    ]
  }
}
