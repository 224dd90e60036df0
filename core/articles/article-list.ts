import { type Article, type ArticleQuery, feedIdOf, type SortKey } from '../../shared/article'
import { parseWanted } from '../../shared/rules/words'
import type { FeedStore } from '../feeds/feed-store'
import type { ArticleStore } from './article-store'
import { Titles } from './titles'

/** Filters and sorts the stored articles. The last order is kept, so scrolling only cuts pages from it. */
export class ArticleList {
  readonly #feeds: FeedStore
  readonly #articles: ArticleStore
  #last: { key: string; sorted: Article[] } | null = null

  constructor({ feeds, articles }: { feeds: FeedStore; articles: ArticleStore }) {
    this.#feeds = feeds
    this.#articles = articles
  }

  query({ unreadOnly, keep, ...order }: ArticleQuery): readonly Article[] {
    const names = order.sort === 'feed' ? this.#feeds.all.map(({ name }) => name) : this.#feeds.all.length
    const key = JSON.stringify([order, this.#articles.revision, names])
    if (this.#last?.key !== key) this.#last = { key, sorted: this.#sort(order) }
    const kept = new Set(keep)
    return unreadOnly ? this.#last.sorted.filter(({ read, id }) => !read || kept.has(id)) : this.#last.sorted
  }

  #sort({ feedId, filter, sort, descending }: Omit<ArticleQuery, 'unreadOnly' | 'keep'>): Article[] {
    const wanted = parseWanted(filter)
    const found: Article[] = []
    for (const feed of this.#feeds.all.filter(({ id }) => feedId === null || id === feedId)) {
      const { articles } = this.#articles.shelf(feed.id)
      if (!wanted) found.push(...articles)
      else for (const index of Titles.of(articles).having(wanted)) found.push(articles[index] as Article)
    }
    found.sort((a, b) => b.date - a.date)
    if (sort === 'date') return descending ? found : found.reverse()

    const keyOf = this.#sortKey(sort)
    const direction = descending ? -1 : 1
    return found
      .map((article) => ({ article, key: keyOf(article) }))
      .sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? -direction : direction))
      .map(({ article }) => article)
  }

  #sortKey(sort: Exclude<SortKey, 'date'>): (article: Article) => string | number {
    if (sort === 'title') return ({ title }) => title.toLowerCase()
    if (sort !== 'feed') return ({ torrent }) => torrent?.[sort] ?? -1
    const names = new Map(this.#feeds.all.map(({ id, name }) => [id, name.toLowerCase()]))
    return ({ id }) => names.get(feedIdOf(id)) ?? ''
  }
}
