import type { Article } from '../../shared/model/article'
import { type ArticleColumns, datesOf, fromColumns } from './columns'
import type { FeedContent, Removed } from './merge'
import type { SortedFeed } from './sorted-feed'

/** A feed's articles, left in columns until they are needed. Counting and ordering do without them. */
export class StoredArticles implements FeedContent, SortedFeed {
  readonly dates: readonly number[]
  readonly dropped: readonly string[]
  readonly removed: readonly Removed[]
  readonly mostListed: number
  #content: FeedContent | ArticleColumns
  #unread: number | null = null

  constructor(content: FeedContent | ArticleColumns) {
    this.dates = isPacked(content) ? datesOf(content) : content.articles.map(({ date }) => date)
    this.dropped = content.dropped
    this.removed = content.removed ?? []
    this.mostListed = content.mostListed ?? this.dates.length + this.dropped.length
    this.#content = content
  }

  get articles(): readonly Article[] {
    const feedContent = isPacked(this.#content) ? fromColumns(this.#content) : this.#content
    this.#content = feedContent
    return feedContent.articles
  }

  get size(): number {
    return this.dates.length
  }

  get unread(): number {
    const content = this.#content
    this.#unread ??= isPacked(content)
      ? content.articles.read.filter((read) => !read).length
      : content.articles.filter(({ read }) => !read).length
    return this.#unread
  }

  /** The article may not be a stored one, if the cap had no room for it. */
  mark(article: Article, read: boolean): void {
    article.read = read
    this.#unread = null
  }
}

function isPacked(content: FeedContent | ArticleColumns): content is ArticleColumns {
  return !Array.isArray(content.articles)
}
