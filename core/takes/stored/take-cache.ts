import type { Take } from '../../../shared/model/take'
import { SECOND } from '../../../shared/util/units'

const KEEP_MS = 15 * SECOND

/** Makes a row the same object for as long as anything holds it, and keeps those that are in use from being read again. */
export class TakeCache {
  readonly #byRow = new Map<number, WeakRef<Take>>()
  readonly #rows = new WeakMap<Take, number>()
  readonly #collected = new FinalizationRegistry<number>(
    (row) => this.#byRow.get(row)?.deref() || this.#byRow.delete(row),
  )
  #recent = new Map<number, Take>()
  #earlier = new Map<number, Take>()
  #timer: NodeJS.Timeout | null = null

  get(row: number): Take | undefined {
    return this.#recent.get(row) ?? this.#earlier.get(row) ?? this.#byRow.get(row)?.deref()
  }

  rowOf(take: Take): number | undefined {
    return this.#rows.get(take)
  }

  place(row: number, take: Take): void {
    this.#rows.set(take, row)
  }

  add(row: number, take: Take): void {
    this.#byRow.set(row, new WeakRef(take))
    this.place(row, take)
    this.#collected.register(take, row)
  }

  keep(row: number, take: Take): void {
    this.#recent.set(row, take)
    this.#timer ??= setInterval(() => this.#age(), KEEP_MS).unref()
  }

  #age(): void {
    this.#earlier = this.#recent
    this.#recent = new Map()
    if (this.#earlier.size > 0) return
    clearInterval(this.#timer ?? undefined)
    this.#timer = null
  }
}
