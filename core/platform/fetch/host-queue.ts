import { setTimeout as sleep } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import { formatDuration, SECOND } from '../../../shared/util/units'
import { UnreachableError } from './failures'

export const PUBLIC_GAP_MS = SECOND
const LOCAL_SLOTS = 6
/** A local request that takes longer gives up its slot, so that slow feeds delay no others. */
const SLOW_MS = 2 * SECOND
/** A longer pause fails the request at once; the schedule comes back to it. */
export const MAX_WAIT_MS = 15 * SECOND

/** Queues the requests to one host: one at a time with a gap if it is public, several at once if it is local. */
export class HostQueue {
  readonly #slots: LimitFunction
  readonly #gap: number
  #freeAt = 0
  #pausedUntil: number

  constructor(isLocal: boolean, pausedUntil = 0) {
    this.#slots = pLimit(isLocal ? LOCAL_SLOTS : 1)
    this.#gap = isLocal ? 0 : PUBLIC_GAP_MS
    this.#pausedUntil = pausedUntil
  }

  oneAtATime(): void {
    this.#slots.concurrency = 1
  }

  /** A host that has complained gets one request at a time from then on. */
  pause(until: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, until)
    this.oneAtATime()
  }

  async run<Result>(request: () => Promise<Result>, signal: AbortSignal, gap = 0): Promise<Result> {
    const release = await new Promise<() => void>((granted) => this.#slots(() => new Promise<void>(granted)))
    const slow = setTimeout(() => this.#slots.concurrency > 1 && release(), SLOW_MS)
    try {
      await this.#waitForTurn(signal)
      return await request().finally(() => {
        this.#freeAt = performance.now() + Math.max(this.#gap, gap)
      })
    } finally {
      clearTimeout(slow)
      release()
    }
  }

  async #waitForTurn(signal: AbortSignal): Promise<void> {
    for (;;) {
      signal.throwIfAborted()
      const pause = this.#pausedUntil - Date.now()
      if (pause > MAX_WAIT_MS) throw new UnreachableError(`the server asked Weir to wait ${formatDuration(pause)} more`)
      const wait = Math.max(pause, this.#freeAt - performance.now())
      if (wait <= 0) return
      await sleep(wait, null, { signal })
    }
  }
}
