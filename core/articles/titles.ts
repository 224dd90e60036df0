import type { Article } from '../../shared/model/article'
import type { Wanted } from '../../shared/rules/words'
import { remember } from '../../shared/util/collections'
import { fold, foldForFilter } from '../../shared/util/fold'

const RECENT_SEARCHES = 3

const cache = new WeakMap<readonly Article[], Titles>()
const filterCache = new WeakMap<readonly Article[], Titles>()

/** The titles of a list of articles, laid out for searching many thousands between two key presses. */
export class Titles {
  /** The folded titles, joined with NUL. */
  readonly #folded: string
  /** Where each title starts in `#folded`, and where one more would. */
  readonly #starts: Uint32Array
  readonly #recent: { needle: string; found: readonly number[] }[] = []

  /** A feed's list is replaced whenever it changes, so the list itself is the key. */
  static of(articles: readonly Article[]): Titles {
    return remember(cache, articles, () => new Titles(articles, fold))
  }

  static forFilter(articles: readonly Article[]): Titles {
    return remember(filterCache, articles, () => new Titles(articles, foldForFilter))
  }

  private constructor(articles: readonly Article[], folding: typeof fold) {
    this.#folded = folding(articles.map(({ title }) => title).join('\0'))
    this.#starts = new Uint32Array(articles.length + 1)
    for (let index = 1; index <= articles.length; index++) {
      this.#starts[index] = this.#folded.indexOf('\0', this.#starts[index - 1]) + 1 || this.#folded.length + 1
    }
  }

  foldedAt(index: number): string {
    return this.#folded.slice(this.#starts[index], (this.#starts[index + 1] as number) - 1)
  }

  /** The indexes of the titles that hold any of the needles, in order. With no needles, all of them. */
  holding(needles: string[]): readonly number[] {
    if (needles.length === 0) return [...this.#starts.keys()].slice(0, -1)
    const found = needles.map((needle) => this.#holdingOne(needle))
    return found.length > 1 ? [...new Set(found.flat())].sort((a, b) => a - b) : (found[0] ?? [])
  }

  having(wanted: Pick<Wanted, 'needles' | 'literals' | 'test'> | null): readonly number[] {
    if (!wanted) return this.holding([])
    // While a second word is typed, the titles with the first are known already.
    const known = this.#recent.find(({ needle }) => wanted.literals.includes(needle))
    return (known?.found ?? this.holding(wanted.needles)).filter((index) => wanted.test(this.foldedAt(index)))
  }

  /** A word that is being typed grows, so it can only be in the titles that held its beginning. */
  #holdingOne(needle: string): readonly number[] {
    const earlier = this.#recent.find((search) => needle.includes(search.needle))
    if (earlier?.needle === needle) return earlier.found
    const found = earlier?.found.filter((index) => this.foldedAt(index).includes(needle)) ?? this.#scanFor(needle)
    // Where many titles hold it, a scan is quicker than trying each.
    if (found.length * 8 < this.#starts.length && this.#recent.unshift({ needle, found }) > RECENT_SEARCHES)
      this.#recent.pop()
    return found
  }

  #scanFor(needle: string): number[] {
    const found: number[] = []
    let index = 0
    for (let at = this.#folded.indexOf(needle); at >= 0; at = this.#folded.indexOf(needle, this.#starts[index + 1])) {
      while ((this.#starts[index + 1] as number) <= at) index++
      found.push(index)
    }
    return found
  }
}
