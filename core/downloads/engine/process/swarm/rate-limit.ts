import { SECOND } from '../../../../../shared/util/units'

const TURN_MS = 50
const LONGEST_BURST_MS = 200

/** One speed limit for all torrents. Those that wait are served in turn. */
export class RateLimit {
  readonly #waiting = new Set<() => void>()
  #bytesPerSecond = 0
  /** The bytes that may move now. Below zero after a block larger than what was left. */
  #allowance = 0
  #filledAt = performance.now()
  #timer: NodeJS.Timeout | null = null
  #isServing = false

  /** 0 is no limit. */
  set(bytesPerSecond: number): void {
    this.#bytesPerSecond = bytesPerSecond
    this.#allowance = 0
  }

  /** Takes the bytes if they may move now. Otherwise `retry` is called when it is their turn. */
  tryTake(bytes: number, retry: () => void): boolean {
    if (this.#bytesPerSecond === 0) return true
    this.#refill()
    if (this.#allowance > 0 && (this.#isServing || this.#waiting.size === 0)) {
      this.#allowance -= bytes
      return true
    }
    this.#waiting.add(retry)
    this.#timer ??= setTimeout(() => this.#serve(), TURN_MS)
    return false
  }

  take(bytes: number): Promise<void> {
    return new Promise((resolve) => {
      const attempt = (): void => void (this.tryTake(bytes, attempt) && resolve())
      attempt()
    })
  }

  #refill(): void {
    const now = performance.now()
    const gained = ((now - this.#filledAt) * this.#bytesPerSecond) / SECOND
    this.#allowance = Math.min(this.#allowance + gained, (LONGEST_BURST_MS * this.#bytesPerSecond) / SECOND)
    this.#filledAt = now
  }

  #serve(): void {
    this.#refill()
    this.#isServing = true
    for (const retry of [...this.#waiting]) {
      if (this.#bytesPerSecond > 0 && this.#allowance <= 0) break
      this.#waiting.delete(retry)
      retry()
    }
    this.#isServing = false
    this.#timer = this.#waiting.size > 0 ? setTimeout(() => this.#serve(), TURN_MS) : null
  }
}
