import { type Article, type ArticleQuery, feedIdOf, type SortKey } from '../../shared/article'
import { remember } from '../../shared/collections'
import { parseWanted, type Wanted } from '../../shared/rules/words'
import type { FeedStore } from '../feeds/feed-store'
import type { ArticleStore } from './article-store'
import { DateOrder, type Listing, type Run } from './date-order'
import { Titles } from './titles'

function runOf(articles: Article[]): Run {
  return { articles, dates: articles.map(({ date }) => date) }
}

function narrowed({ articles }: Run, wanted: Wanted): Run {
  const indexes = Titles.of(articles).having(wanted)
  return runOf(indexes.map((index) => articles[index] as Article))
}

/** Filters and sorts the stored articles. What the last question needed is kept, so scrolling only cuts pages. */
export class ArticleList {
  readonly #feeds: FeedStore
  readonly #articles: ArticleStore
  #filtered = { filter: '', runs: new WeakMap<Run, Run>() }
  #sorted: { key: string; articles: Article[] } | null = null

  constructor({ feeds, articles }: { feeds: FeedStore; articles: ArticleStore }) {
    this.#feeds = feeds
    this.#articles = articles
  }

  query({ feedId, filter, sort, descending, unreadOnly, keep }: ArticleQuery): Listing {
    const feedIds = this.#feeds.all.flatMap(({ id }) => (feedId === null || id === feedId ? id : []))
    const runs = this.#runs(feedIds, filter)
    const kept = new Set(keep)
    const isListed = ({ read, id }: Article): boolean => !read || kept.has(id)
    if (sort === 'date') {
      const listed = unreadOnly ? runs.map(({ articles }) => runOf(articles.filter(isListed))) : runs
      return new DateOrder(listed, descending, ({ id }) => feedIds.indexOf(feedIdOf(id)))
    }

    const names = sort === 'feed' && this.#feeds.all.map(({ name }) => name)
    const key = JSON.stringify([feedIds, filter, sort, descending, this.#articles.revision, names])
    if (this.#sorted?.key !== key) this.#sorted = { key, articles: this.#sort(runs, sort, descending) }
    return unreadOnly ? this.#sorted.articles.filter(isListed) : this.#sorted.articles
  }

  #runs(feedIds: string[], filter: string): Run[] {
    if (this.#filtered.filter !== filter) this.#filtered = { filter, runs: new WeakMap() }
    const wanted = parseWanted(filter)
    const shelves = feedIds.map((id) => this.#articles.shelf(id))
    // A shelf is replaced whenever it changes, so it is its own key.
    return wanted
      ? shelves.map((shelf) => remember(this.#filtered.runs, shelf, () => narrowed(shelf, wanted)))
      : shelves
  }

  #sort(runs: Run[], sort: Exclude<SortKey, 'date'>, descending: boolean): Article[] {
    const keyOf = this.#sortKey(sort)
    const direction = descending ? -1 : 1
    return runs
      .flatMap(({ articles }) => articles.map((article) => ({ article, key: keyOf(article) })))
      .sort((a, b) => (a.key === b.key ? b.article.date - a.article.date : a.key < b.key ? -direction : direction))
      .map(({ article }) => article)
  }

  #sortKey(sort: Exclude<SortKey, 'date'>): (article: Article) => string | number {
    if (sort === 'title') return ({ title }) => title.toLowerCase()
    if (sort !== 'feed') return ({ torrent }) => torrent?.[sort] ?? -1
    const names = new Map(this.#feeds.all.map(({ id, name }) => [id, name.toLowerCase()]))
    return ({ id }) => names.get(feedIdOf(id)) ?? ''
  }
}
