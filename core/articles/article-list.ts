import { type Article, type ArticleQuery, feedIdOf, type SortKey } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import { isWithin } from '../../shared/model/feed-folder'
import { parseFilter } from '../../shared/rules/words'
import { remember } from '../../shared/util/collections'
import { HOUR } from '../../shared/util/units'
import type { Events } from '../platform/events'
import type { ArticleStore } from './article-store'
import { EpisodeGroups, type Line, type Lines, plainLines } from './episode-groups'
import { EpisodeKeys } from './episode-keys'
import type { FeedStore } from './feed-store'
import { Interleaved } from './interleaved'
import { feedResults, type SearchResults } from './search-results'
import { type Key, rowsOf, type SortedFeed, sortedBy } from './sorted-feed'
import { Titles } from './titles'

interface Needs {
  feeds: FeedStore
  articles: ArticleStore
  searchResults: SearchResults
  events: Events
  closing: AbortSignal
}

/** Longer than the usual time between two refreshes, each of which has an open window ask for its page again. */
const HOLD_MS = HOUR
const NO_RESULTS = feedResults([])

/** Puts “é” with “e”, and episode 2 before episode 10. */
function alphabetical(text: string): string {
  return text
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/\d+/g, (digits) => digits.padStart(8, '0'))
}

function keyReader(sort: Exclude<SortKey, 'date'>, feed: Feed): (article: Article) => Key {
  if (sort === 'title') return ({ title }) => alphabetical(title)
  if (sort !== 'feed') return (article) => article[sort] ?? -1
  const name = alphabetical(feed.name)
  return () => name
}

/** Filters and sorts the stored articles. Each feed's part of the last list is kept until that feed changes. */
export class ArticleList {
  readonly #feeds: FeedStore
  readonly #articles: ArticleStore
  readonly #searchResults: SearchResults
  /** Keyed by each feed's articles, which become a new object whenever they change. */
  #last = { question: '', sortedFeeds: new WeakMap<SortedFeed, SortedFeed>() }
  readonly #episodeKeys: EpisodeKeys
  #grouped: { groups: EpisodeGroups; version: number } | null = null

  constructor({ feeds, articles, searchResults, events, closing }: Needs) {
    this.#episodeKeys = new EpisodeKeys(closing, () => events.changed('articles'))
    this.#searchResults = searchResults
    this.#feeds = feeds
    this.#articles = articles
  }

  /** The rows of the window's list. */
  lines(query: ArticleQuery): Lines {
    const list = this.query(query)
    if (!query.grouped) {
      this.#grouped = null
      return plainLines(list)
    }
    const { version } = this.#episodeKeys
    if (this.#grouped?.version !== version || !this.#grouped.groups.isOf(list))
      this.#grouped = { groups: new EpisodeGroups(list, this.#episodeKeys), version }
    return this.#grouped.groups.lines(query.opened)
  }

  /** Keeps in memory what showing this page again would need: the feeds of its rows, or all that had to be read for it. */
  holdFor(query: ArticleQuery, shown: Line[]): void {
    const isPlain = !query.filter && query.sort === 'date' && !query.unreadOnly && !query.grouped
    const feedIds = isPlain
      ? shown.map(({ article }) => feedIdOf(article.id))
      : this.#feedsOf(query).map(({ id }) => id)
    this.#articles.hold(this, feedIds, HOLD_MS)
  }

  query({ feedId, folder, search, filter, sort, descending, unreadOnly, keep }: ArticleQuery): Interleaved {
    const question = JSON.stringify([
      filter,
      sort,
      descending,
      sort === 'feed' && this.#feeds.all.map(({ name }) => name),
    ])
    if (this.#last.question !== question) this.#last = { question, sortedFeeds: new WeakMap() }
    const [wanted, kept] = [parseFilter(filter), new Set(keep)]
    const feeds = this.#feedsOf({ feedId, folder })
    const { copies } = this.#articles
    const sortedFeeds = feeds.map((feed) => {
      const feedContent = this.#articles.of(feed.id)
      const stored = feedId === null && !folder ? copies.withoutCopies(feed.id) : feedContent
      const listed = search === null ? stored : this.#resultsIn(feed.id, search)
      const run = remember(this.#last.sortedFeeds, listed, () => {
        const found = wanted ? rowsOf(listed, Titles.forFilter(listed.articles).having(wanted)) : listed
        return sort === 'date' ? found : sortedBy(found, keyReader(sort, feed), descending)
      })
      return unreadOnly && (search !== null || feedContent.unread < feedContent.size) ? unreadOf(run, kept) : run
    })
    const feedIndexOf = ({ id }: Article): number => feeds.findIndex((feed) => feed.id === feedIdOf(id))
    return new Interleaved(sortedFeeds, sort === 'date' && !descending, feedIndexOf)
  }

  /** Those that are stored are the feed's own objects, which are new ones if it has been out of memory since. */
  #resultsIn(feedId: string, words: string): SortedFeed {
    const search = this.#searchResults.of(words)
    if (search?.has(feedId)) this.#searchResults.replaceWith(feedId, this.#articles.of(feedId).articles)
    return search?.get(feedId) ?? NO_RESULTS
  }

  #feedsOf({ feedId, folder }: Pick<ArticleQuery, 'feedId' | 'folder'>): Feed[] {
    return this.#feeds.all.filter(
      (feed) => (feedId === null || feed.id === feedId) && (!folder || isWithin(feed.folder, folder)),
    )
  }
}

function unreadOf(run: SortedFeed, kept: Set<string>): SortedFeed {
  const indexes: number[] = []
  for (const [index, { read, id }] of run.articles.entries()) if (!read || kept.has(id)) indexes.push(index)
  return rowsOf(run, indexes)
}
