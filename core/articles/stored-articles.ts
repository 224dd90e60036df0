import type { Article } from '../../shared/model/article'
import type { WholeContent } from './feed-change'
import { type KeptArticles, noteAsked } from './kept-articles'
import type { Removed } from './merge'
import type { Outline } from './outline'
import type { SortedFeed } from './sorted-feed'

type Source = { content: WholeContent } | { outline: Outline; kept: KeptArticles; load(): WholeContent }

/**
 * One state of a feed's articles. A change to the list makes a new one, and so does leaving memory, so whatever is
 * worked out from one can be cached by it. Counting and ordering do not load the articles.
 */
export class StoredArticles implements WholeContent, SortedFeed, Outline {
  readonly feedId: string
  /** The same for as long as the titles are, also while the articles leave memory and come back. */
  readonly titlesKey: object
  dates: Float64Array
  /** Set whenever the articles are read, for the store to see which feeds are in use. */
  wasUsed = true
  #source: Source
  #unread: number | null

  constructor(feedId: string, source: Source, titlesKey: object = {}) {
    this.feedId = feedId
    this.titlesKey = titlesKey
    this.#source = source
    this.dates = 'content' in source ? datesOf(source.content) : source.outline.dates
    this.#unread = 'content' in source ? null : source.outline.unread
  }

  get content(): WholeContent {
    this.wasUsed = true
    if ('content' in this.#source) return this.#source.content
    const content = this.#source.load()
    this.#source = { content }
    // The files may have been damaged since the outline was read.
    this.dates = datesOf(content)
    this.#unread = null
    return content
  }

  get articles(): readonly Article[] {
    return this.content.articles
  }

  /** One article. It stays when the feed leaves memory, so asking for it again loads nothing. */
  at(place: number): Article | undefined {
    const article = ('kept' in this.#source && this.#source.kept.get(place)) || this.articles[place]
    if (article) noteAsked(this.titlesKey, place)
    return article
  }

  get dropped(): readonly string[] {
    return this.content.dropped
  }

  get removed(): readonly Removed[] {
    return this.content.removed
  }

  get mostListed(): number {
    return this.content.mostListed
  }

  get size(): number {
    return this.dates.length
  }

  get unread(): number {
    this.#unread ??= this.articles.reduce((count, { read }) => count + Number(!read), 0)
    return this.#unread
  }

  marksChanged(): void {
    this.#unread = null
  }
}

function datesOf({ articles }: WholeContent): Float64Array {
  return new Float64Array(articles.map(({ date }) => date))
}
