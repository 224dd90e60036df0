import { LRUCache } from 'lru-cache'
import { DAY, MINUTE, SECOND } from '../../../shared/util/units'

const FREE_GUESSES = { fromOne: 5, fromAll: 30 }
const LONGEST_WAIT_MS = { fromOne: 5 * MINUTE, fromAll: 10 * SECOND }
const EVERYONE = '*'

/** Makes each wrong password cost a longer wait, for its address and, so that many addresses are no help, for all. */
export class GuessThrottle {
  readonly #wrong = new LRUCache<string, { count: number; at: number }>({ max: 10_000, ttl: DAY })

  /** Gives the time still to wait, or 0. A guess that may go ahead counts as wrong at once, as it may have company. */
  admit(address: string): number {
    const wait = Math.max(this.#waitOf(address, 'fromOne'), this.#waitOf(EVERYONE, 'fromAll'))
    if (wait > 0) return wait
    for (const key of [address, EVERYONE])
      this.#wrong.set(key, { count: (this.#wrong.get(key)?.count ?? 0) + 1, at: Date.now() })
    return 0
  }

  wasRight(address: string): void {
    this.#wrong.delete(address)
    const everyone = this.#wrong.get(EVERYONE)
    if (everyone) everyone.count--
  }

  clear(): void {
    this.#wrong.clear()
  }

  #waitOf(key: string, kind: keyof typeof FREE_GUESSES): number {
    const wrong = this.#wrong.get(key)
    if (!wrong || wrong.count < FREE_GUESSES[kind]) return 0
    // A clock that was set back must not lengthen the wait.
    wrong.at = Math.min(wrong.at, Date.now())
    const wait = Math.min(2 ** (wrong.count - FREE_GUESSES[kind] + 1) * SECOND, LONGEST_WAIT_MS[kind])
    return Math.max(wrong.at + wait - Date.now(), 0)
  }
}
