import { LRUCache } from 'lru-cache'
import type { Article } from '../../shared/model/article'
import { bisect, remember } from '../../shared/util/collections'
import { TimeSlicer } from '../platform/time-slicer'
import { compareRows, rowsOf, type SortedFeed } from './sorted-feed'

/** A range of one feed's sorted articles. */
interface Span {
  feed: SortedFeed
  from: number
  to: number
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/** Where one article would fall in each span. Of two that tie, the earlier feed's comes first. */
function placesOf(spans: Span[], own: number, index: number): number[] {
  const { feed } = spans[own] as Span
  return spans.map((span, other) =>
    other === own
      ? index
      : bisect(span.from, span.to, (at) => (compareRows(span.feed, at, feed, index) || other - own) < 0),
  )
}

function anyIn(spans: Span[]): [span: number, index: number] {
  const widths = spans.map(({ from, to }) => to - from)
  let [own, offset] = [0, Math.floor(Math.random() * sum(widths))]
  while (offset >= (widths[own] as number)) offset -= widths[own++] as number
  return [own, (spans[own] as Span).from + offset]
}

/**
 * Many feeds as one list. Each is in order already, so a page is found by bisection and the whole list, which changes
 * with every feed that a refresh brings, is never sorted.
 */
export class Interleaved {
  readonly length: number
  readonly #sortedFeeds: SortedFeed[]
  readonly #cuts = new LRUCache<number, number[]>({ max: 2 })
  readonly #isReversed: boolean
  readonly #feedIndexOf: (article: Article) => number

  constructor(sortedFeeds: SortedFeed[], isReversed: boolean, feedIndexOf: (article: Article) => number) {
    this.length = sum(sortedFeeds.map(({ dates }) => dates.length))
    this.#sortedFeeds = sortedFeeds
    this.#isReversed = isReversed
    this.#feedIndexOf = feedIndexOf
  }

  slice(from: number, to = this.length): Article[] {
    const [starts = [], ends = []] = this.#cutsFor(from, to)
    const rows: { feed: SortedFeed; index: number }[] = []
    for (const [at, feed] of this.#sortedFeeds.entries()) {
      for (let index = starts[at] as number; index < (ends[at] as number); index++) rows.push({ feed, index })
    }
    rows.sort((a, b) => compareRows(a.feed, a.index, b.feed, b.index))
    if (this.#isReversed) rows.reverse()
    const articles = rows.map(({ feed, index }) => feed.articles[index] as Article)
    // A feed that has only now been loaded may have lost articles since it was counted.
    const now = new Interleaved(this.#sortedFeeds, this.#isReversed, this.#feedIndexOf)
    return now.length === this.length ? articles : now.slice(from, to)
  }

  /** Loads the feeds that a slice would need, letting other work go on meanwhile. */
  async load(from: number, to: number): Promise<void> {
    const [starts = [], ends = []] = this.#cutsFor(from, to)
    const slicer = new TimeSlicer()
    for (const [at, feed] of this.#sortedFeeds.entries()) {
      if (starts[at] !== ends[at]) void feed.articles
      if (slicer.isDue) await slicer.yieldIfDue()
    }
  }

  indexOf(article: Article): number {
    const own = this.#feedIndexOf(article)
    const index = this.#sortedFeeds[own]?.articles.indexOf(article) ?? -1
    if (index < 0) return -1
    const rank = sum(placesOf(this.#wholeSpans(), own, index))
    return this.#isReversed ? this.length - 1 - rank : rank
  }

  /** Every article, feed after feed. An index into this is a place. */
  unordered(): Article[] {
    const all: Article[] = []
    for (const { articles } of this.#sortedFeeds) for (const article of articles) all.push(article)
    return all
  }

  /** Compares two places as the list orders them. */
  orderOfPlaces(): (a: number, b: number) => number {
    const [feedAt, indexAt] = [new Uint32Array(this.length), new Uint32Array(this.length)]
    let place = 0
    for (const [at, { dates }] of this.#sortedFeeds.entries()) {
      feedAt.fill(at, place, place + dates.length)
      for (let index = 0; index < dates.length; index++) indexAt[place++] = index
    }
    const feedOf = (place: number): SortedFeed => this.#sortedFeeds[feedAt[place] as number] as SortedFeed
    const sign = this.#isReversed ? -1 : 1
    return (a, b) => sign * (compareRows(feedOf(a), indexAt[a] as number, feedOf(b), indexAt[b] as number) || a - b)
  }

  /** The list with only some of its places. */
  only(isKept: (place: number) => boolean): Interleaved {
    let place = 0
    const kept = this.#sortedFeeds.map((feed) =>
      rowsOf(
        feed,
        [...feed.dates.keys()].filter(() => isKept(place++)),
      ),
    )
    return new Interleaved(kept, this.#isReversed, this.#feedIndexOf)
  }

  isSameAs(other: Interleaved): boolean {
    return (
      this.#isReversed === other.#isReversed &&
      this.#sortedFeeds.length === other.#sortedFeeds.length &&
      this.#sortedFeeds.every((feed, at) => feed === other.#sortedFeeds[at])
    )
  }

  #cutsFor(from: number, to: number): number[][] {
    const ranks = this.#isReversed ? [this.length - to, this.length - from] : [from, to]
    return ranks.map((rank) => remember(this.#cuts, rank, () => this.#cutAt(Math.min(Math.max(rank, 0), this.length))))
  }

  #wholeSpans(): Span[] {
    return this.#sortedFeeds.map((feed) => ({ feed, from: 0, to: feed.dates.length }))
  }

  /** How many of the list's first `count` articles each feed holds, found by quickselect. */
  #cutAt(count: number): number[] {
    const spans = this.#wholeSpans()
    while (sum(spans.map(({ from }) => from)) < count) {
      const [own, index] = anyIn(spans)
      const places = placesOf(spans, own, index)
      const isBeforeCut = sum(places) < count
      for (const [at, span] of spans.entries()) {
        if (isBeforeCut) span.from = (places[at] as number) + Number(at === own)
        else span.to = places[at] as number
      }
    }
    return spans.map(({ from }) => from)
  }
}
