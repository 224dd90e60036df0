import { setImmediate } from 'node:timers/promises'
import { parseRelease } from '../../shared/release/release'
import { episodeKey, episodeOf } from '../../shared/rules/episode'
import { remember } from '../../shared/util/collections'

/** So many titles are read in one go, which nobody notices. */
export const TITLES_AT_ONCE = 1000
const MIN_REMEMBERED = 200_000

function keyOf(title: string): string {
  const episode = episodeOf(parseRelease(title), false)
  return episode?.show ? episodeKey(episode) : ''
}

/** Which episode or film each title names. Reading all of a long list takes seconds, so that is done between other work. */
export class EpisodeKeys {
  /** Rises when a long list has been read. */
  version = 0
  readonly #keys = new Map<string, string>()
  readonly #closing: AbortSignal
  readonly #onRead: () => void
  #isReading = false

  constructor(closing: AbortSignal, onRead: () => void) {
    this.#closing = closing
    this.#onRead = onRead
  }

  /** Blank for a title that names none, and undefined for one that has not been read. */
  find(title: string): string | undefined {
    return this.#keys.get(title)
  }

  read(title: string): string {
    return remember(this.#keys, title, () => keyOf(title))
  }

  /** Titles that are asked for meanwhile are left out: `onRead` has their list ask again. */
  async readLater(titles: string[]): Promise<void> {
    if (this.#isReading) return
    this.#isReading = true
    for (const [index, title] of titles.entries()) {
      if (index % (TITLES_AT_ONCE / 4) === 0) await setImmediate()
      if (this.#closing.aborted) return
      this.read(title)
    }
    this.#isReading = false
    this.version++
    this.#onRead()
  }

  /** Forgets all once far more titles are remembered than a list of this length needs. */
  trim(length: number): void {
    if (!this.#isReading && this.#keys.size > Math.max(MIN_REMEMBERED, 2 * length)) this.#keys.clear()
  }
}
