import type { Article } from '../../shared/model/article'
import { datesOf, type PackedShelf, unpackShelf } from './columns'
import type { Removed, Shelf } from './merge'
import type { Run } from './sorted-feed'

/** A feed's shelf, left as its file holds it until its articles are needed. Counting and ordering do without them. */
export class StoredShelf implements Shelf, Run {
  readonly dates: readonly number[]
  readonly dropped: readonly string[]
  readonly removed: readonly Removed[]
  #content: Shelf | PackedShelf
  #unread: number | null = null

  constructor(content: Shelf | PackedShelf) {
    this.dates = isPacked(content) ? datesOf(content) : content.articles.map(({ date }) => date)
    this.dropped = content.dropped
    this.removed = content.removed ?? []
    this.#content = content
  }

  get articles(): readonly Article[] {
    const shelf = isPacked(this.#content) ? unpackShelf(this.#content) : this.#content
    this.#content = shelf
    return shelf.articles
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

  /** The article need not be on the shelf: the cap may have had no room for it. */
  mark(article: Article, read: boolean): void {
    article.read = read
    this.#unread = null
  }
}

function isPacked(content: Shelf | PackedShelf): content is PackedShelf {
  return !Array.isArray(content.articles)
}
