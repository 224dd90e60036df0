import { SECOND } from '../../shared/util/units'

const LONGEST_SLEEP_MS = 10 * SECOND

/** Something that is done again and again. */
export interface Chore {
  dueAt: number
  /** It is called at every tick for as long as the chore is due, and handles its own failures. */
  start(): void
}

/** Starts the chores that are due. It polls the clock, so after the computer sleeps each chore runs just once. */
export class Scheduler {
  readonly #chores: (now: number) => Chore[]
  readonly #closing: AbortSignal
  #timer: NodeJS.Timeout | undefined
  #isStarted = false

  constructor(chores: (now: number) => Chore[], closing: AbortSignal) {
    this.#chores = chores
    this.#closing = closing
    closing.addEventListener('abort', () => clearTimeout(this.#timer))
  }

  start(): void {
    this.#isStarted = true
    this.tick()
  }

  tick(): void {
    clearTimeout(this.#timer)
    if (this.#closing.aborted) return
    const now = Date.now()
    let sleep = LONGEST_SLEEP_MS
    for (const { dueAt, start } of this.#chores(now)) {
      if (dueAt <= now) start()
      else sleep = Math.min(sleep, dueAt - now)
    }
    if (this.#isStarted) this.#timer = setTimeout(() => this.tick(), sleep)
  }
}
