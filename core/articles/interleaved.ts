import type { Article } from '../../shared/model/article'
import { bisect } from '../../shared/util/collections'
import { compareRows, type SortedFeed } from './sorted-feed'

/** A stretch of one run. */
interface Span {
  run: SortedFeed
  from: number
  to: number
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/** Where one article would fall in each span. Of two that tie, the earlier feed's comes first. */
function placesOf(spans: Span[], own: number, index: number): number[] {
  const { run } = spans[own] as Span
  return spans.map((span, other) =>
    other === own
      ? index
      : bisect(span.from, span.to, (at) => (compareRows(span.run, at, run, index) || other - own) < 0),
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
  readonly #isReversed: boolean
  readonly #runOf: (article: Article) => number

  constructor(sortedFeeds: SortedFeed[], isReversed: boolean, runOf: (article: Article) => number) {
    this.length = sum(sortedFeeds.map(({ dates }) => dates.length))
    this.#sortedFeeds = sortedFeeds
    this.#isReversed = isReversed
    this.#runOf = runOf
  }

  slice(from: number, to = this.length): Article[] {
    const ranks = this.#isReversed ? [this.length - to, this.length - from] : [from, to]
    const [starts = [], ends = []] = ranks.map((rank) => this.#cutAt(Math.min(Math.max(rank, 0), this.length)))
    const rows: { run: SortedFeed; index: number }[] = []
    for (const [at, run] of this.#sortedFeeds.entries()) {
      for (let index = starts[at] as number; index < (ends[at] as number); index++) rows.push({ run, index })
    }
    rows.sort((a, b) => compareRows(a.run, a.index, b.run, b.index))
    if (this.#isReversed) rows.reverse()
    return rows.map(({ run, index }) => run.articles[index] as Article)
  }

  indexOf(article: Article): number {
    const own = this.#runOf(article)
    const index = this.#sortedFeeds[own]?.articles.indexOf(article) ?? -1
    if (index < 0) return -1
    const rank = sum(placesOf(this.#wholeSpans(), own, index))
    return this.#isReversed ? this.length - 1 - rank : rank
  }

  #wholeSpans(): Span[] {
    return this.#sortedFeeds.map((run) => ({ run, from: 0, to: run.dates.length }))
  }

  /** How many of the first `count` each run holds. Quickselect: the spans narrow around the cut. */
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
