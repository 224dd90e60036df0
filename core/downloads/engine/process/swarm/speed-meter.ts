import { SECOND } from '../../../../../shared/util/units'

/** Bytes a second, over the last one or two periods. */
export class SpeedMeter {
  readonly #periodMs: number
  #startedAt = performance.now()
  #current = 0
  #previous = 0

  constructor(periodMs: number) {
    this.#periodMs = periodMs
  }

  add(bytes: number): void {
    this.#advance()
    this.#current += bytes
  }

  get speed(): number {
    const elapsed = this.#advance()
    return ((this.#previous + this.#current) * SECOND) / (this.#periodMs + elapsed)
  }

  /** Gives the time since the current period began. */
  #advance(): number {
    const elapsed = performance.now() - this.#startedAt
    const periods = Math.floor(elapsed / this.#periodMs)
    if (periods === 0) return elapsed
    this.#previous = periods === 1 ? this.#current : 0
    this.#current = 0
    this.#startedAt += periods * this.#periodMs
    return elapsed % this.#periodMs
  }
}
