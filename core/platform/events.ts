import type { Topic, WeirEvent } from '../../shared/api/events'

const BATCH_MS = 60

/** Carries events to the front ends. Changes are batched, so a busy refresh repaints a few times a second. */
export class Events {
  readonly #listeners = new Set<(event: WeirEvent) => void>()
  readonly #changed = new Set<Topic>()

  subscribe(listener: (event: WeirEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  emit(event: WeirEvent): void {
    for (const listener of this.#listeners) listener(event)
  }

  changed(...topics: Topic[]): void {
    if (this.#changed.size === 0) setTimeout(() => this.#flush(), BATCH_MS).unref()
    for (const topic of topics) this.#changed.add(topic)
  }

  #flush(): void {
    const topics = [...this.#changed]
    this.#changed.clear()
    this.emit({ type: 'changed', topics })
  }
}
