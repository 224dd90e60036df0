import type { Article } from '../../shared/article'

/** One feed's part of a list, newest first. Its articles are asked for only when some are shown. */
export interface Run {
  readonly dates: ArrayLike<number>
  readonly articles: readonly Article[]
}

/** What the front ends cut their pages from. */
export interface Listing {
  readonly length: number
  slice(from: number, to?: number): Article[]
  indexOf(article: Article): number
}

/** A stretch of one run. */
interface Span {
  run: Run
  from: number
  to: number
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0)

/** Where the span's dates stop being newer than `date`, or as new if those come first too. */
function endOfNewer({ run, from, to }: Span, date: number, orAsNew: boolean): number {
  let [low, high] = [from, to]
  while (low < high) {
    const middle = (low + high) >> 1
    const other = run.dates[middle] as number
    if (other > date || (orAsNew && other === date)) low = middle + 1
    else high = middle
  }
  return low
}

/** Where one article would fall in each span. Of two with one date, the earlier feed's comes first. */
function placesOf(spans: Span[], own: number, index: number): number[] {
  const date = spans[own]?.run.dates[index] as number
  return spans.map((span, other) => (other === own ? index : endOfNewer(span, date, other < own)))
}

function anyIn(spans: Span[]): [span: number, index: number] {
  const widths = spans.map(({ from, to }) => to - from)
  let [own, offset] = [0, Math.floor(Math.random() * sum(widths))]
  while (offset >= (widths[own] as number)) offset -= widths[own++] as number
  return [own, (spans[own] as Span).from + offset]
}

/**
 * Many feeds as one list by date. Each is in order already, so a page is found by bisection and the whole list, which
 * changes with every feed that a refresh brings, is never sorted.
 */
export class DateOrder implements Listing {
  readonly length: number
  readonly #runs: Run[]
  readonly #descending: boolean
  readonly #runOf: (article: Article) => number

  constructor(runs: Run[], descending: boolean, runOf: (article: Article) => number) {
    this.length = sum(runs.map(({ dates }) => dates.length))
    this.#runs = runs
    this.#descending = descending
    this.#runOf = runOf
  }

  slice(from: number, to = this.length): Article[] {
    const ranks = this.#descending ? [from, to] : [this.length - to, this.length - from]
    const [starts = [], ends = []] = ranks.map((rank) => this.#cutAt(Math.min(Math.max(rank, 0), this.length)))
    const found = this.#runs
      .flatMap((run, at) => (starts[at] === ends[at] ? [] : run.articles.slice(starts[at], ends[at])))
      .sort((a, b) => b.date - a.date)
    return this.#descending ? found : found.reverse()
  }

  indexOf(article: Article): number {
    const own = this.#runOf(article)
    const index = this.#runs[own]?.articles.indexOf(article) ?? -1
    if (index < 0) return -1
    const rank = sum(placesOf(this.#wholeSpans(), own, index))
    return this.#descending ? rank : this.length - 1 - rank
  }

  #wholeSpans(): Span[] {
    return this.#runs.map((run) => ({ run, from: 0, to: run.dates.length }))
  }

  /** How many of the newest `count` each run holds. Quickselect: the spans narrow around the cut. */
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
