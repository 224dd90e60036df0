import type { Article } from '../../shared/article'
import { remember } from '../../shared/collections'
import { fold } from '../../shared/rules/fold'
import type { Wanted } from '../../shared/rules/words'

const cache = new WeakMap<readonly Article[], Titles>()

/** The titles of a list of articles, laid out for searching many thousands between two key presses. */
export class Titles {
  /** Joined with NUL, as written. */
  readonly joined: string
  readonly folded: string[]
  readonly #joinedFolded: string

  /** A feed's list is replaced whenever it changes, so the list itself is the key. */
  static of(articles: readonly Article[]): Titles {
    return remember(cache, articles, () => new Titles(articles))
  }

  private constructor(articles: readonly Article[]) {
    this.joined = articles.map(({ title }) => title).join('\0')
    this.#joinedFolded = fold(this.joined)
    this.folded = articles.length > 0 ? this.#joinedFolded.split('\0') : []
  }

  /** The indexes of the titles that have the words. */
  having(wanted: Wanted | null): number[] {
    const needles = wanted?.needles ?? []
    if (needles.length > 0 && !needles.some((needle) => this.#joinedFolded.includes(needle))) return []
    const found: number[] = []
    for (let index = 0; index < this.folded.length; index++) {
      if (!wanted || wanted.test(this.folded[index] as string)) found.push(index)
    }
    return found
  }
}
