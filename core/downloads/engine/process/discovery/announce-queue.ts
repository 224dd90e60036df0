import { SECOND } from '../../../../../shared/util/units'

/** How many announces one host gets at once: routine ones, and in all. */
const MAX_ROUTINE = 4
const MAX_AT_ONCE = 16
/** A routine announce keeps its place for this long, so that hundreds of seeds reach a host at 20 a second. */
const ROUTINE_HOLD_MS = 200
/** An announce that takes longer gives its place up, so that it holds no other torrent back. */
const MAX_HOLD_MS = SECOND

/** Paces the announces to one host. Urgent ones, such as a download's, go before those of seeds. */
export class AnnounceQueue {
  readonly #urgent = new Set<() => void>()
  readonly #routine = new Set<() => void>()
  #running = 0

  /** Rejects without running `announce` if the signal aborts while it waits. */
  run<Result>(isUrgent: boolean, signal: AbortSignal, announce: () => Promise<Result>): Promise<Result> {
    const waiting = isUrgent ? this.#urgent : this.#routine
    return new Promise((resolve, reject) => {
      signal.throwIfAborted()
      const leave = (): void => {
        waiting.delete(start)
        reject(signal.reason)
      }
      const start = (): void => {
        waiting.delete(start)
        signal.removeEventListener('abort', leave)
        void this.#hold(announce().then(resolve, reject), isUrgent ? 0 : ROUTINE_HOLD_MS)
      }
      signal.addEventListener('abort', leave)
      waiting.add(start)
      this.#startWaiting()
    })
  }

  async #hold(announcing: Promise<void>, atLeastMs: number): Promise<void> {
    const after = (milliseconds: number): Promise<void> => new Promise((done) => setTimeout(done, milliseconds))
    this.#running++
    await Promise.all([Promise.race([announcing, after(MAX_HOLD_MS)]), after(atLeastMs)])
    this.#running--
    this.#startWaiting()
  }

  #startWaiting(): void {
    for (const start of this.#urgent) {
      if (this.#running >= MAX_AT_ONCE) return
      start()
    }
    for (const start of this.#routine) {
      if (this.#running >= MAX_ROUTINE) return
      start()
    }
  }
}
