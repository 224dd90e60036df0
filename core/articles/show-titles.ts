import type { Article } from '../../shared/model/article'
import { showKey } from '../../shared/release/show-key'
import { bisect, remember } from '../../shared/util/collections'

/** A letter that no title needs. Unlike a sign, it outlasts the making of a key. */
const SEPARATOR = '\u01c2'
const NONE: readonly Article[] = []

const cache = new WeakMap<readonly Article[], ShowTitles>()

/** Finds the titles that may name a show without parsing the others: its key is somewhere in theirs. */
export class ShowTitles {
  readonly #articles: readonly Article[]
  readonly #keys: string
  readonly #starts: number[] = []
  readonly #found = new Map<string, readonly Article[]>()

  /** A feed's list is replaced whenever it changes, so the list itself is the key. */
  static of(articles: readonly Article[]): ShowTitles {
    return remember(cache, articles, () => new ShowTitles(articles))
  }

  private constructor(articles: readonly Article[]) {
    this.#articles = articles
    this.#keys = showKey(articles.map(({ title }) => SEPARATOR + title.replaceAll(SEPARATOR, '')).join(''))
    for (let at = 0; at >= 0 && articles.length > 0; at = this.#keys.indexOf(SEPARATOR, at + 1)) this.#starts.push(at)
  }

  holding(key: string): readonly Article[] {
    return remember(this.#found, key, () => {
      // A name of signs alone leaves no trace in a title's key.
      if (!/[\p{L}\p{N}]/u.test(key)) return key ? this.#articles.filter(({ title }) => title.includes(key)) : NONE
      const found: Article[] = []
      for (let at = this.#keys.indexOf(key); at >= 0; ) {
        const next = bisect(0, this.#starts.length, (index) => (this.#starts[index] as number) <= at)
        found.push(this.#articles[next - 1] as Article)
        at = next < this.#starts.length ? this.#keys.indexOf(key, this.#starts[next]) : -1
      }
      return found.length > 0 ? found : NONE
    })
  }
}
