import { setImmediate as nextTurn } from 'node:timers/promises'

const SLICE_MS = 20

/** Lets a long loop give way now and then, so that other calls are still answered. */
export class TimeSlicer {
  #since = performance.now()

  get isDue(): boolean {
    return performance.now() - this.#since > SLICE_MS
  }

  async yieldIfDue(): Promise<void> {
    if (!this.isDue) return
    await nextTurn()
    this.#since = performance.now()
  }
}
